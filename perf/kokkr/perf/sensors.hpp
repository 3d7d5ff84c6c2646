// The energy and power sensors of a machine.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace kokkr::perf {

struct Sensor {
  enum class Kind {
    energy,  ///< a counter, in joules
    power,   ///< in watts
  };

  std::string component;
  Kind kind = Kind::energy;
  std::function<std::optional<double>()> read;  ///< nothing if it fails
  double range = 0;  ///< at which a counter starts from zero again; 0 if that is not known
};

/// Those of Linux's powercap and hwmon that this user may read. One may measure a part of what
/// another does.
std::vector<Sensor> host_sensors(const std::filesystem::path& sys_class = "/sys/class");

/// Of the NVIDIA GPU at a PCI address such as "0000:3B:00.0", if NVML is there and knows it. Before
/// Volta it measures power, and from then on energy.
std::optional<Sensor> gpu_sensor(const std::string& pci_address,
                                 const std::string& nvml = "libnvidia-ml.so.1");

}  // namespace kokkr::perf
