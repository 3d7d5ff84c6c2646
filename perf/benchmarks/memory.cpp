// The most memory that a solve holds, as Kokkos Tools sees it.
#include <algorithm>

#include <kokkr/krylov/solver.hpp>

#include "timing.hpp"

namespace kokkr::bench {
namespace {

namespace tools = Kokkos::Tools::Experimental;

double held_bytes = 0;
double peak_bytes = 0;

template <int sign>
void count_bytes(Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/,
                 const void* /*address*/, std::uint64_t bytes) {
  held_bytes += sign * static_cast<double>(bytes);
  peak_bytes = std::max(peak_bytes, held_bytes);
}

}  // namespace

/// `vectors` is X, the plan and the workspace, in units of one X. A and B are the caller's.
void memory(benchmark::State& state, int sources, int block_size) {
  const Workload workload(sources, block_size);
  SolveOptions options;
  options.max_iterations = 1;
  held_bytes = peak_bytes = 0;
  tools::set_allocate_data_callback(count_bytes<1>);
  tools::set_deallocate_data_callback(count_bytes<-1>);
  while (state.KeepRunning()) {
    BlockVector<> x(Space(), workload.pattern.x, block_size, block_size);
    Solver<> solver(Space(), workload.a, x);
    benchmark::DoNotOptimize(solver.solve(workload.a, workload.x, x, options));
  }
  tools::set_allocate_data_callback(nullptr);
  tools::set_deallocate_data_callback(nullptr);
  state.counters["vectors"] = peak_bytes / workload.pattern.bytes(block_size, 0, 1);
}

}  // namespace kokkr::bench
