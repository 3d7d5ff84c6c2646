// The one file that calls NVIDIA's management library.
#include <cstdint>

#include <kokkr/base/shared_library.hpp>
#include <kokkr/perf/sensors.hpp>

namespace kokkr::perf {
namespace {

/// NVML gives millijoules and milliwatts.
template <class Integer>
Sensor nvml_sensor(const detail::SharedLibrary& library, void* device, Sensor::Kind kind,
                   const char* function) {
  return {"gpu", kind, [=]() -> std::optional<double> {
            Integer value = 0;
            if (!library.call(function, device, &value)) return std::nullopt;
            return 1e-3 * static_cast<double>(value);
          }};
}

}  // namespace

std::optional<Sensor> gpu_sensor(const std::string& pci_address, const std::string& nvml) {
  const detail::SharedLibrary library(nvml);
  void* device = nullptr;
  if (!library.call("nvmlInit_v2") ||
      !library.call("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &device))
    return std::nullopt;
  for (const Sensor& sensor :
       {nvml_sensor<unsigned long long>(library, device, Sensor::Kind::energy,
                                        "nvmlDeviceGetTotalEnergyConsumption"),
        nvml_sensor<unsigned>(library, device, Sensor::Kind::power, "nvmlDeviceGetPowerUsage")}) {
    if (sensor.read()) return sensor;
  }
  return std::nullopt;
}

}  // namespace kokkr::perf
