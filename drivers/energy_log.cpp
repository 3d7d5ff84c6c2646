#include "energy_log.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <kokkr/parallel/placement.hpp>

namespace kokkr::driver {
namespace {

struct Entry {
  char phase[32], component[128];
  double joules;
};

}  // namespace

void EnergyLog::start(const detail::Communicator& world) {
  started_ = true;
  if (world.node_rank() > 0) return;
  const char* folder = std::getenv("KOKKR_SENSORS");
  const std::vector<perf::Sensor> sensors =
      folder != nullptr ? perf::host_sensors(folder) : perf::host_sensors();
  for (const perf::Sensor& sensor : sensors) meter_.add(sensor);
  if (sensors.empty()) add_dead("host");
}

void EnergyLog::add_gpu(const std::string& address) {
  if (!started_ || address.empty()) return;
  gpu_ = detail::host_name() + " " + address;
  const std::optional<perf::Sensor> sensor = perf::gpu_sensor(address);
  sensor ? meter_.add(*sensor) : add_dead("gpu");
}

void EnergyLog::add_dead(const char* component) {
  meter_.add({component, perf::Sensor::Kind::energy, [] { return std::optional<double>(); }});
}

void EnergyLog::end(const std::string& phase) {
  for (const auto& [component, joules] : meter_.joules()) {
    double& earlier = joules_["total"][component];
    joules_[phase][component] += joules - earlier;
    earlier = joules;
  }
}

std::map<std::string, io::Report::Figures> EnergyLog::gather(detail::Communicator& world) {
  const std::vector<std::string> gpus = world.all_gather(gpu_);
  const bool counts_gpu = std::find(gpus.begin(), gpus.end(), gpu_) - gpus.begin() == world.rank();
  detail::Parcels<Entry> parcels(world.size());
  for (const auto& [phase, components] : joules_) {
    for (const auto& [component, joules] : components) {
      if (component == "gpu" && !counts_gpu) continue;
      Entry& entry = parcels[0].emplace_back(Entry{{}, {}, joules});
      phase.copy(entry.phase, sizeof(entry.phase) - 1);
      component.copy(entry.component, sizeof(entry.component) - 1);
    }
  }
  std::map<std::string, io::Report::Figures> sums;
  for (const std::vector<Entry>& parcel : world.all_to_all(std::move(parcels))) {
    for (const Entry& entry : parcel) sums[entry.phase][entry.component] += entry.joules;
  }
  return sums;
}

}  // namespace kokkr::driver
