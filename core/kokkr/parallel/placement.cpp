#include <cstdlib>
#include <set>

#include <sched.h>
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

/// The numbers of the cores on which this process may run, even after OpenMP has bound its first
/// thread to one of them.
static std::vector<int> own_cores() {
  std::set<int> cores;
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.insert(core);
  }
#ifdef _OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> in_place(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, in_place.data());
    cores.insert(in_place.begin(), in_place.end());
  }
#endif
  return {cores.begin(), cores.end()};
}

// Ranks whose masks overlap divide the cores that they have in common.
static int share_of_cores(Communicator& world) {
  const std::vector<int> cores = own_cores();
  auto* users =
      static_cast<std::atomic<int>*>(world.node_memory(CPU_SETSIZE * sizeof(std::atomic<int>)));
  for (const int core : cores) ++users[core % CPU_SETSIZE];
  world.together([] {});
  double share = 0;
  for (const int core : cores) share += 1.0 / users[core % CPU_SETSIZE];
  return std::max(1, static_cast<int>(share + 1e-9));
}

std::vector<std::string> with_binding(std::vector<std::string> options, Communicator& world) {
  const auto chosen = [&](const char* word, const std::vector<const char*>& variables) {
    return std::any_of(
               options.begin(), options.end(),
               [&](const std::string& option) { return option.find(word) != std::string::npos; }) ||
           std::any_of(variables.begin(), variables.end(),
                       [](const char* name) { return std::getenv(name) != nullptr; });
  };
  const int threads = share_of_cores(world);
  if (world.node_size() == 1) return options;
  if (const int gpus = visible_gpus();
      gpus > 0 && !chosen("device", {"KOKKOS_DEVICE_ID", "KOKKOS_MAP_DEVICE_ID_BY",
                                     "KOKKOS_VISIBLE_DEVICES"})) {
    options.push_back("--kokkos-device-id=" + std::to_string(world.node_rank() % gpus));
  }
  if (!chosen("threads", {"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS"})) {
    options.push_back("--kokkos-num-threads=" + std::to_string(threads));
  }
  return options;
}

Placement find_placement(Communicator& world) {
  using Space = Kokkos::DefaultExecutionSpace;
  const std::string gpu =
      on_host<Space> ? "" : ", " + device_name(Space()) + " at " + gpu_address();
  Placement placement;
  placement.threads = host_threads();
  placement.ranks = world.all_gather(host_name() + ", " + std::to_string(host_threads()) +
                                     (host_threads() == 1 ? " thread" : " threads") + gpu);
  placement.node_ranks = placement.sharers = world.node_size();
  if (on_host<Space>) return placement;

  struct Seat {
    char uuid[33];
    GpuTurns turns;
  };
  Seat* seats = static_cast<Seat*>(world.node_memory(sizeof(Seat) * world.node_size()));
  const std::string uuid = gpu_uuid();
  uuid.copy(seats[world.node_rank()].uuid, sizeof(Seat::uuid) - 1);
  world.together([] {});
  const auto same_gpu = [&](const Seat& seat) { return uuid == seat.uuid; };
  placement.sharers = static_cast<int>(std::count_if(seats, seats + world.node_size(), same_gpu));
  if (placement.sharers > 1)
    placement.turns = &std::find_if(seats, seats + world.node_size(), same_gpu)->turns;
  return placement;
}

}  // namespace kokkr::detail
