// Whole iterations.
#include "timing.hpp"
#include "workload/iterations.hpp"

namespace kokkr::bench {
namespace {

void iterate_with(benchmark::State& state, int sources, int block_size, Method method,
                  detail::Rounding rounding) {
  const Workload workload(sources, block_size);
  Iterations iterations(workload, method, rounding);
  while (state.KeepRunningBatch(Iterations::number)) {
    state.PauseTiming();
    iterations.restart();
    state.ResumeTiming();
    if (!iterations.run()) {
      state.SkipWithError("a column halted early, so work was skipped");
      return;
    }
  }
  count_flops(state, (method == Method::tfqmr ? 2 : 1) * workload.pattern.flops(block_size));
}

}  // namespace

void iteration(benchmark::State& state, int sources, int block_size) {
  iterate_with(state, sources, block_size, Method::tfqmr, detail::Rounding::never);
}

void default_iteration(benchmark::State& state, int sources, int block_size) {
  iterate_with(state, sources, block_size, Method::sqmr, detail::Rounding::allowed);
}

}  // namespace kokkr::bench
