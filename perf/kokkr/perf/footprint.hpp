// The most memory that a rank's portion takes.
#pragma once

#include <kokkr/perf/portion.hpp>

namespace kokkr::detail {

struct Footprint {
  double host_bytes, gpu_bytes;
};

/// For one block of X with `pairs` products: seven vectors, the partial sums and the plan.
double solver_bytes(int block_size, double pairs, const MachineModel& machine);

/// For a run with an output file, which takes so many seconds.
Footprint predict_memory(const Portion& portion, double seconds, const MachineModel& machine);

/// The operator, the right-hand side and the solution of each atom. A GPU holds those of one.
Footprint paper_memory(const perf::Workload& of_rank, const MachineModel& machine);

}  // namespace kokkr::detail
