// Adds a sweep's partial sums over each source's zone. The order is fixed and uses no atomics, so a
// column's sums depend on neither the number of threads nor the other sources.
#pragma once

#include <kokkr/block/plan.hpp>
#include <kokkr/block/tile/input.hpp>

namespace kokkr::detail {

template <class Space, int size, class Finish>
struct ColumnSums {
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<128, 8>, LightKernel>;
  using Total = Sums<double, size>;
  static constexpr int team_size = on_host<Space> ? 1 : 128;

  const double* partials;
  const int* zone_start;
  int slots, block_columns;
  Finish finish;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int column = team.league_rank();
    const int rank = team.team_rank();
    if (!finish.active(column)) return;
    const int source = column / block_columns;
    const double* terms = partials + std::ptrdiff_t{column % block_columns} * slots * size;

    Total total;
    const int end = zone_start[source + 1];
    KOKKR_UNROLL_FOURFOLD
    for (std::ptrdiff_t slot = zone_start[source] + rank; slot < end; slot += team_size) {
      for (int sum = 0; sum < size; ++sum) total.add(sum, terms[slot * size + sum]);
    }
    if constexpr (team_size > 1) {
      auto* shared = static_cast<Total*>(team.team_shmem().get_shmem(team_size * sizeof(Total)));
      for (int half = team_size / 2; half > 0; half /= 2) {
        if (rank >= half && rank < 2 * half) shared[rank] = total;
        team.team_barrier();
        if (rank < half) total += shared[rank + half];
      }
    }
    if (rank == 0) finish(column, total.value);
  }
};

/// Calls `finish(column, sums)` once for each scalar column for which `finish.active(column)`.
template <int size, class Space, class Real, class Finish>
void column_sums(const Space& space, const char* label, const Plan<Real, Space>& plan,
                 const double* partials, const Finish& finish) {
  using Kernel = ColumnSums<Space, size, Finish>;
  const VectorShape& x = plan.vector;
  if (x.scalar_columns() == 0) return;
  typename Kernel::Policy policy(space, x.scalar_columns(), Kernel::team_size);
  if constexpr (Kernel::team_size > 1) {
    policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::team_size * sizeof(typename Kernel::Total)));
  }
  Kokkos::parallel_for(
      label, policy,
      Kernel{partials, plan.zone_start.data(), x.pattern.blocks(), x.block_columns, finish});
}

}  // namespace kokkr::detail
