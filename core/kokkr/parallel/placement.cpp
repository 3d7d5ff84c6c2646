#include <algorithm>
#include <cstdlib>
#include <thread>

#include <unistd.h>

#include <kokkr/base/device.hpp>
#include <kokkr/base/kokkos.hpp>
#include <kokkr/parallel/placement.hpp>

namespace kokkr::detail {

std::string host_name() {
  char name[256] = {};
  gethostname(name, sizeof(name) - 1);
  return name;
}

std::vector<std::string> with_binding(std::vector<std::string> options, const Communicator& world) {
  const auto chosen = [&](const char* word, const std::vector<const char*>& variables) {
    return std::any_of(
               options.begin(), options.end(),
               [&](const std::string& option) { return option.find(word) != std::string::npos; }) ||
           std::any_of(variables.begin(), variables.end(),
                       [](const char* name) { return std::getenv(name) != nullptr; });
  };
  if (world.node_size() == 1) return options;
  if (const int gpus = visible_gpus();
      gpus > 0 && !chosen("device", {"KOKKOS_DEVICE_ID", "KOKKOS_MAP_DEVICE_ID_BY",
                                     "KOKKOS_VISIBLE_DEVICES"})) {
    options.push_back("--kokkos-device-id=" + std::to_string(world.node_rank() % gpus));
  }
  if (!chosen("threads", {"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS"})) {
    const int share = static_cast<int>(std::thread::hardware_concurrency()) / world.node_size();
    options.push_back("--kokkos-num-threads=" + std::to_string(std::clamp(share, 1, own_cores())));
  }
  return options;
}

Placement find_placement(Communicator& world) {
  using Space = Kokkos::DefaultExecutionSpace;
  const std::string gpu =
      on_host<Space> ? "" : ", " + device_name(Space()) + " at " + gpu_address();
  Placement placement;
  placement.ranks = world.all_gather(host_name() + ", " + std::to_string(host_threads()) +
                                     (host_threads() == 1 ? " thread" : " threads") + gpu);
  placement.node_ranks = placement.sharers = world.node_size();
  if (on_host<Space>) return placement;

  struct Seat {
    char address[32];
    GpuTurns turns;
  };
  Seat* seats = static_cast<Seat*>(world.node_memory(sizeof(Seat) * world.node_size()));
  const std::string address = gpu_address();
  address.copy(seats[world.node_rank()].address, sizeof(Seat::address) - 1);
  world.together([] {});
  const auto same_gpu = [&](const Seat& seat) { return address == seat.address; };
  placement.sharers = static_cast<int>(std::count_if(seats, seats + world.node_size(), same_gpu));
  if (placement.sharers > 1)
    placement.turns = &std::find_if(seats, seats + world.node_size(), same_gpu)->turns;
  return placement;
}

}  // namespace kokkr::detail
