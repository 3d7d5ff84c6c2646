// The benchmarks' problem, and the way in which they are timed.
#pragma once

#include <cstdint>
#include <vector>

#include <benchmark/benchmark.h>

#include <kokkr/block/matrix.hpp>
#include <kokkr/block/vector.hpp>

namespace kokkr::bench {

using Space = Kokkos::DefaultExecutionSpace;
inline constexpr bool on_gpu = !detail::on_host<Space>;

/// Zones of 1000 sites around neighbouring atoms of an fcc crystal, in which each site is coupled
/// to itself and its 12 neighbours. Rows follow a Morton curve.
struct FccPattern {
  explicit FccPattern(int sources);

  /// Eight for each complex multiply-add of the truncated product, and nothing else.
  double flops(int block_size) const {
    return 8.0 * block_size * block_size * block_size * static_cast<double>(products);
  }

  /// Of so many passes over A and over a vector, without padding.
  double bytes(int block_size, int a_passes, int vector_passes) const {
    return 16.0 * block_size * block_size *
           (1.0 * a_passes * a.blocks() + 1.0 * vector_passes * x.blocks());
  }

  BlockPattern a = BlockPattern::dense(0, 0), x = BlockPattern::dense(0, 0);
  std::int64_t products = 0;
};

/// Distinct random blocks: A = 1 + E, with the spectrum of E nearly filling the unit disc, so that
/// an iteration neither ends nor blows up while it is timed.
struct Workload {
  Workload(int sources, int block_size);

  FccPattern pattern;
  BlockMatrix<> a;
  BlockVector<> x, y;  // random, and zero
};

/// In [-1, 1), as a function of the index alone.
KOKKOS_INLINE_FUNCTION double random_value(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) / 4503599627370496.0 - 1;
}

void fill_random(double* values, std::size_t count);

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

void zgemm(benchmark::State& state);
void stream(benchmark::State& state);
void apply(benchmark::State& state, int sources, int block_size);
void portable_apply(benchmark::State& state, int sources, int block_size);
void vendor_apply(benchmark::State& state, int sources, int block_size);
void kokkos_kernels_apply(benchmark::State& state, int sources, int block_size);
void memory(benchmark::State& state, int sources, int block_size);
void iteration(benchmark::State& state, int sources, int block_size);

}  // namespace kokkr::bench
