// Adds a sweep's partial sums over each source's zone. The order is fixed and uses no atomics, so a
// column's sums depend on neither the number of threads nor the other sources.
#pragma once

#include <kokkr/block/plan.hpp>
#include <kokkr/block/tile/input.hpp>

namespace kokkr::detail {

/// A GPU's team takes a few neighbouring columns, whose terms lie together.
template <class Real, class Space, int size, class Finish>
struct ColumnSums {
  static constexpr int width = on_host<Space> ? 1 : 4, parts = on_host<Space> ? 1 : 64;
  static constexpr int team_size = width * parts;
  static constexpr int run_bytes = size * sizeof(Real) <= 8 ? 64 : 32;       // as registers allow
  static constexpr int run = on_host<Space> ? 1 : run_bytes / sizeof(Real);  // of a thread's terms
  using Policy =
      Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<team_size, 1024 / team_size>, LightKernel>;
  using Total = Sums<double, size>;

  const Real* partials;
  const int *zone_start, *zone_block;
  Horizon horizon;  // of the sweep, which left no sums beyond it
  int columns, block_columns;
  Finish finish;

  /// A GPU's thread loads all of them before it waits.
  KOKKOS_FORCEINLINE_FUNCTION void add_run(Total& total, const Real* terms, int first,
                                           int end) const {
    Sums<Real, size> loaded[run];
    KOKKR_UNROLL
    for (int k = 0; k < run; ++k) {
      const std::ptrdiff_t slot = first + k * parts;
      const bool counts =
          slot < end && (horizon.depth == nullptr || !horizon.hides(zone_block[slot]));
      for (int sum = 0; sum < size; ++sum)
        loaded[k].value[sum] = counts ? terms[slot * block_columns * size + sum] : 0;
    }
    KOKKR_UNROLL
    for (const Sums<Real, size>& one : loaded) {
      for (int sum = 0; sum < size; ++sum) total.add(sum, one.value[sum]);
    }
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int rank = team.team_rank();
    const int column = team.league_rank() * width + rank % width;
    const int source = column < columns ? column / block_columns : 0;
    const int start = zone_start[source];  // before the next load, so that both wait together
    const int end = zone_start[source + 1];
    const bool active = column < columns && finish.active(column);

    Total total;
    if (active) {
      const Real* terms = partials + column % block_columns * size;
      for (int first = start + rank / width; first < end; first += run * parts)
        add_run(total, terms, first, end);
    }
    if constexpr (parts > 1) {
      auto* shared = static_cast<Total*>(team.team_shmem().get_shmem(team_size * sizeof(Total)));
      for (int half = team_size / 2; half >= width; half /= 2) {
        if (rank >= half && rank < 2 * half) shared[rank] = total;
        team.team_barrier();
        if (rank < half) total += shared[rank + half];
      }
    }
    if (active && rank < width) finish(column, total.value);
  }
};

/// Calls `finish(column, sums)` once for each scalar column for which `finish.active(column)`.
template <int size, class Space, class Real, class Finish>
void column_sums(const Space& space, const char* label, const Plan<Real, Space>& plan,
                 const Real* partials, const Horizon& horizon, const Finish& finish) {
  using Kernel = ColumnSums<Real, Space, size, Finish>;
  const VectorShape& x = plan.vector;
  if (x.scalar_columns() == 0) return;
  typename Kernel::Policy policy(space, divide_up(x.scalar_columns(), Kernel::width),
                                 Kernel::team_size);
  if constexpr (Kernel::team_size > 1) {
    policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::team_size * sizeof(typename Kernel::Total)));
  }
  Kokkos::parallel_for(label, policy,
                       Kernel{partials, plan.zone_start.data(), plan.zone_block.data(), horizon,
                              x.scalar_columns(), x.block_columns, finish});
}

}  // namespace kokkr::detail
