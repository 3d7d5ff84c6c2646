// powercap and hwmon, which give microjoules and microwatts.
#include <algorithm>
#include <fstream>
#include <map>
#include <regex>

#include <kokkr/perf/sensors.hpp>

namespace kokkr::perf {
namespace {

namespace fs = std::filesystem;

/// In the order of their names. None if there is no such folder.
std::vector<fs::path> entries(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> paths(fs::directory_iterator(folder, absent), {});
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string label_in(const fs::path& path, const std::string& otherwise) {
  std::string line;
  return std::getline(std::ifstream(path), line) && !line.empty() ? line : otherwise;
}

std::optional<double> millionths_in(const fs::path& path) {
  double value = 0;
  return std::ifstream(path) >> value ? std::optional(1e-6 * value) : std::nullopt;
}

Sensor file_sensor(std::string component, Sensor::Kind kind, const fs::path& path, double range) {
  return {std::move(component), kind, [path] { return millionths_in(path); }, range};
}

/// Zone "intel-rapl:0:1" lies within "intel-rapl:0".
void add_powercap(const fs::path& folder, std::vector<Sensor>& sensors) {
  std::map<std::string, std::string> names;
  for (const fs::path& zone : entries(folder)) {
    const std::string id = zone.filename();
    if (id.find("-mmio") != std::string::npos) continue;  // a second way to the same counter
    const auto outer = names.find(id.substr(0, id.rfind(':')));
    const std::string name =
        (outer != names.end() ? outer->second + " " : "") + label_in(zone / "name", id);
    if (id.find(':') != std::string::npos) names[id] = name;
    sensors.push_back(file_sensor(name, Sensor::Kind::energy, zone / "energy_uj",
                                  millionths_in(zone / "max_energy_range_uj").value_or(0)));
  }
}

/// A channel may give its energy, its power and its mean power. The first of these counts.
void add_hwmon(const fs::path& chip, std::vector<Sensor>& sensors) {
  static const std::regex channel(R"(((energy|power)\d+)_(input|average))");
  const std::string name = label_in(chip / "name", chip.filename());
  std::vector<std::string> counted;
  for (const fs::path& folder : {chip, chip / "device"}) {
    for (const fs::path& file : entries(folder)) {
      std::smatch match;
      const std::string file_name = file.filename();
      if (!std::regex_match(file_name, match, channel) || !millionths_in(file)) continue;
      if (match[3] == "average" && millionths_in(folder / (match.str(1) + "_input"))) continue;
      const std::string label = label_in(folder / (match.str(1) + "_label"), match.str(1));
      if (match[2] == "energy") {
        counted.push_back(label);
      } else if (std::find(counted.begin(), counted.end(), label) != counted.end()) {
        continue;
      }
      sensors.push_back(
          file_sensor(std::string(name).append(" ").append(label),
                      match[2] == "energy" ? Sensor::Kind::energy : Sensor::Kind::power, file, 0));
    }
  }
}

}  // namespace

std::vector<Sensor> host_sensors(const fs::path& sys_class) {
  std::vector<Sensor> sensors;
  add_powercap(sys_class / "powercap", sensors);
  for (const fs::path& chip : entries(sys_class / "hwmon")) add_hwmon(chip, sensors);
  sensors.erase(std::remove_if(sensors.begin(), sensors.end(),
                               [](const Sensor& sensor) { return !sensor.read(); }),
                sensors.end());
  return sensors;
}

}  // namespace kokkr::perf
