// Whole tfQMR iterations, through the loop that a solve runs, the host's looks included.
#include <algorithm>

#include <kokkr/krylov/device_engine.hpp>

#include "workload.hpp"

namespace kokkr::bench {

void iteration(benchmark::State& state, int sources, int block_size) {
  using detail::Access;
  constexpr int batch = on_gpu ? 16 : 4;
  const Workload workload(sources, block_size);
  detail::DeviceEngine<double, Space> engine(Space(), &Access::shape(workload.a),
                                             Access::shape(workload.y), {});
  engine.bind(workload.a, workload.x, workload.y);
  std::vector<detail::Control>& controls = engine.controls();
  const detail::Mask all(controls.size(), true);

  while (state.KeepRunningBatch(batch)) {
    state.PauseTiming();
    engine.prepare(false);
    for (detail::Control& control : controls) control.limit = batch;
    engine.start(Method::tfqmr, all, true);
    state.ResumeTiming();
    engine.iterate(Method::tfqmr, all, {});
    if (std::any_of(controls.begin(), controls.end(),
                    [](const detail::Control& c) { return c.halt != detail::Halt::limit; })) {
      state.SkipWithError("a column halted early, so work was skipped");
      return;
    }
  }
  count_flops(state, 2 * workload.pattern.flops(block_size));
  state.counters["least_bytes"] = workload.pattern.bytes(block_size, 2, 16);
}

}  // namespace kokkr::bench
