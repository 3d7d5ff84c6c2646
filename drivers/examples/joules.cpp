// Counts the work of a solve, and measures the energy of something else.
#include <cstdio>
#include <thread>

#include <kokkr/perf/exchange.hpp>
#include <kokkr/perf/meter.hpp>

int main() {
  kokkr::perf::Workload workload;
  workload.iterations = 1000;
  std::printf("%.0f GFlop for one atom\n", 1e-9 * kokkr::perf::paper_exchange(workload).flops);

  kokkr::perf::EnergyMeter meter;
  for (const kokkr::perf::Sensor& sensor : kokkr::perf::host_sensors()) meter.add(sensor);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  for (const auto& [component, joules] : meter.joules())
    std::printf("%s: %.2f J\n", component.c_str(), joules);
}
