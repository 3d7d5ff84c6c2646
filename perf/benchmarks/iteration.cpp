// Whole tfQMR iterations.
#include "timing.hpp"
#include "workload/iterations.hpp"

namespace kokkr::bench {

void iteration(benchmark::State& state, int sources, int block_size) {
  const Workload workload(sources, block_size);
  Iterations iterations(workload, Method::tfqmr);
  while (state.KeepRunningBatch(Iterations::number)) {
    state.PauseTiming();
    iterations.restart();
    state.ResumeTiming();
    if (!iterations.run()) {
      state.SkipWithError("a column halted early, so work was skipped");
      return;
    }
  }
  count_flops(state, 2 * workload.pattern.flops(block_size));
}

}  // namespace kokkr::bench
