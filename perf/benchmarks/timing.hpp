// The benchmarks, and the way in which they are timed.
#pragma once

#include <benchmark/benchmark.h>

#include "workload/workload.hpp"

namespace kokkr::bench {

/// Times `work`, which only queues kernels. A GPU gets several calls between waits, as in a solve.
template <class Work>
void time_queued(benchmark::State& state, const Work& work) {
  const int batch = on_gpu ? 16 : 1;
  work();
  detail::fence(Space());
  while (state.KeepRunningBatch(batch)) {
    for (int call = 0; call < batch; ++call) work();
    detail::fence(Space());
  }
}

inline void count_flops(benchmark::State& state, double per_iteration) {
  state.counters["flops"] = {per_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

/// For a library that cannot truncate: `flops` counts the useful part of its work.
inline void count_vendor_flops(benchmark::State& state, const FccPattern& pattern, int block_size) {
  count_flops(state, pattern.flops(block_size));
  const double executed =
      8.0 * block_size * block_size * block_size * pattern.a.blocks() * pattern.x.columns();
  state.counters["executed_flops"] = {executed, benchmark::Counter::kIsIterationInvariantRate};
}

void jacobi(benchmark::State& state);
void stencil(benchmark::State& state, int planes);
void prefetch(benchmark::State& state, int applications);
void zgemm(benchmark::State& state);
void stream(benchmark::State& state);
void apply(benchmark::State& state, int sources, int block_size);
void portable_apply(benchmark::State& state, int sources, int block_size);
void vendor_apply(benchmark::State& state, int sources, int block_size);
void kokkos_kernels_apply(benchmark::State& state, int sources, int block_size);
void memory(benchmark::State& state, int sources, int block_size);
void iteration(benchmark::State& state, int sources, int block_size);

}  // namespace kokkr::bench
