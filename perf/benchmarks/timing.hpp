// The benchmarks, and the way in which they are timed.
#pragma once

#include <benchmark/benchmark.h>

#include <kokkr/base/phases.hpp>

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

/// The median seconds of each of some ways to do one thing, which take turns.
inline std::vector<double> time_in_turn(benchmark::State& state,
                                        const std::vector<std::function<void()>>& ways) {
  std::vector<std::vector<double>> seconds(ways.size());
  detail::fence(Space());
  for ([[maybe_unused]] const auto round : state) {
    for (std::size_t way = 0; way < ways.size(); ++way) {
      const detail::Stopwatch watch;
      ways[way]();
      detail::fence(Space());
      seconds[way].push_back(watch.seconds());
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : seconds) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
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
void convolution(benchmark::State& state, bool kinetic);
void vloc_psi(benchmark::State& state, int side, int planes);
void split_gemm(benchmark::State& state, int m, int n, int k, bool complex);
void zgemm(benchmark::State& state);
void stream(benchmark::State& state);
void apply(benchmark::State& state, int sources, int block_size);
void portable_apply(benchmark::State& state, int sources, int block_size);
void vendor_apply(benchmark::State& state, int sources, int block_size);
void kokkos_kernels_apply(benchmark::State& state, int sources, int block_size);
void memory(benchmark::State& state, int sources, int block_size);
void iteration(benchmark::State& state, int sources, int block_size);
void default_iteration(benchmark::State& state, int sources, int block_size);

}  // namespace kokkr::bench
