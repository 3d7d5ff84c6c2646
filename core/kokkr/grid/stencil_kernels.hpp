// The kernels of y = (-laplace + V) x. They treat real and imaginary parts alike, as lanes.
#pragma once

#include <kokkr/base/unroll.hpp>
#include <kokkr/block/tile/layout.hpp>
#include <kokkr/grid/stencil_plan.hpp>
#include <kokkr/parallel/lanes.hpp>

namespace kokkr::detail {

struct StencilData {
  const Centre* centres;
  const int* offsets;
  const double *diagonal, *x, *ghosts;
  double* y;
  int centre_count, points, lanes, pairs, reach;
  double weights[Laplacian::most_pairs];
};

/// A thread takes `Span` lanes of a point, which on a CPU are all. A team's points are neighbours,
/// and share a cache.
template <int Span, bool AtBoundary>
struct GridStencil : StencilData {
  using Policy = Kokkos::TeamPolicy<StateExecution, Kokkos::LaunchBounds<512, 2>>;
  using Register = typename Doubles<Span, StateExecution>::Type;
  static constexpr bool host = on_host<StateExecution>;
  static constexpr int team_size = host ? 1 : 512, items_of_team = 1024;
  static constexpr int registers = Span / Doubles<Span, StateExecution>::size;

  KOKKOS_FORCEINLINE_FUNCTION const Register* at(std::ptrdiff_t point, int lane) const {
    const bool ghost = AtBoundary && point >= points;
    return reinterpret_cast<const Register*>(
        (ghost ? ghosts : x) + (ghost ? point - points : point) * (host ? Span : lanes) + lane);
  }

  /// GCC drops a call that only prefetches, so these two must be inlined.
  [[gnu::always_inline]] static void fetch(const void* values) {
    KOKKR_UNROLL_HOST
    for (int line = 0; line < 8 * Span; line += 64)
      __builtin_prefetch(static_cast<const char*>(values) + line, 0, 2);
  }

  /// What a CPU has not yet in its cache lies at the ends of the stencil's arms.
  [[gnu::always_inline]] void prefetch(const Centre later) const {
    fetch(y + std::ptrdiff_t{later.point} * Span);
    for (int pair = reach - 1; pair < pairs; pair += reach) {
      fetch(at(later.point + offsets[later.offsets + 2 * pair], 0));
      if (pair >= reach) fetch(at(later.point + offsets[later.offsets + 2 * pair + 1], 0));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_point(const Centre centre, int lane) const {
    const std::ptrdiff_t point = centre.point;
    const int* distances = offsets + centre.offsets;
    Register sum[registers];
    KOKKR_UNROLL_HOST
    for (int k = 0; k < registers; ++k) sum[k] = diagonal[point] * at(point, lane)[k];
    KOKKR_UNROLL_FOURFOLD
    for (int pair = 0; pair < pairs; ++pair) {
      const Register* ahead = at(point + distances[2 * pair], lane);
      const Register* behind = at(point + distances[2 * pair + 1], lane);
      KOKKR_UNROLL_HOST
      for (int k = 0; k < registers; ++k) sum[k] = sum[k] + weights[pair] * (ahead[k] + behind[k]);
    }
    auto* result = reinterpret_cast<Register*>(y + point * lanes + lane);
    KOKKR_UNROLL_HOST
    for (int k = 0; k < registers; ++k) result[k] = sum[k];
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    constexpr int lead = 24;
    const int spans = host ? 1 : lanes / Span;
    const int first = team.league_rank() * (items_of_team / spans);
    for (int item = team.team_rank(); item < items_of_team; item += team_size) {
      const int index = first + item / spans;
      if (index >= centre_count) return;
      if constexpr (host && Span >= 8) prefetch(centres[std::min(index + lead, centre_count - 1)]);
      on_point(centres[index], item % spans * Span);
    }
  }

  void launch(const char* label) const {
    if (centre_count == 0) return;
    const Policy policy(divide_up(centre_count, items_of_team * Span / lanes), team_size);
    Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, LightKernel()), *this);
  }
};

/// The same for cubes of eight points, which load 13 values for each where a single one loads 25.
template <int Span, int Team = 512, int Teams = 1, int Items = 512>
struct CubeStencil : StencilData {
  using Policy = Kokkos::TeamPolicy<StateExecution, Kokkos::LaunchBounds<Team, Teams>>;
  using Register = typename Doubles<Span, StateExecution>::Type;
  static constexpr bool host = on_host<StateExecution>;
  static constexpr int team_size = host ? 1 : Team, items_of_team = Items;
  static constexpr int width = Doubles<Span, StateExecution>::size;

  KOKKOS_FORCEINLINE_FUNCTION std::ptrdiff_t place(std::ptrdiff_t points_on) const {
    return points_on * (host ? Span : lanes);
  }
  KOKKOS_FORCEINLINE_FUNCTION Register load(const double* first, int corner) const {
    return *reinterpret_cast<const Register*>(first + place(corner_offset(corner)));
  }

  /// Each value beyond a face is a neighbour of both corners on its line.
  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION void add_arms(Register (&sum)[8], const double* first,
                                            const int* distances) const {
    constexpr int bit = 1 << Axis;
    KOKKR_UNROLL_FOURFOLD
    for (int step = 0; step < reach; ++step) {
      const int pair = Axis * reach + step;
      const double near = weights[pair];
      const double far = step + 1 < reach ? weights[pair + 1] : 0;
      const double* ahead = first + place(distances[2 * pair]);
      const double* behind = first + place(distances[2 * pair + 1]);
      KOKKR_UNROLL_WHOLE
      for (int corner = 0; corner < 8; ++corner) {
        if ((corner & bit) != 0) continue;
        const Register a = load(ahead, corner);
        const Register b = load(behind, corner);
        sum[corner] = sum[corner] + near * b + far * a;
        sum[corner + bit] = sum[corner + bit] + near * a + far * b;
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_cube(const Centre centre, int lane) const {
    const double* first = x + place(centre.point) + lane;
    Register sum[8];
    KOKKR_UNROLL_WHOLE
    for (int corner = 0; corner < 8; ++corner) {
      sum[corner] = diagonal[centre.point + corner_offset(corner)] * load(first, corner) +
                    weights[0] * load(first, corner ^ 1) +
                    weights[reach] * load(first, corner ^ 2) +
                    weights[2 * reach] * load(first, corner ^ 4);
    }
    add_arms<0>(sum, first, offsets + centre.offsets);
    add_arms<1>(sum, first, offsets + centre.offsets);
    add_arms<2>(sum, first, offsets + centre.offsets);
    KOKKR_UNROLL_WHOLE
    for (int corner = 0; corner < 8; ++corner) {
      *reinterpret_cast<Register*>(y + place(centre.point + corner_offset(corner)) + lane) =
          sum[corner];
    }
  }

  [[gnu::always_inline]] void fetch(const double* first, int without) const {
    KOKKR_UNROLL_HOST
    for (int corner = 0; corner < 8; ++corner) {
      if ((corner & without) == 0) __builtin_prefetch(first + place(corner_offset(corner)), 0, 2);
    }
  }

  /// What a CPU has not yet in its cache lies at the ends of the arms.
  [[gnu::always_inline]] void prefetch(const Centre later, int lane) const {
    const std::ptrdiff_t first = place(later.point) + lane;
    fetch(y + first, 0);
    KOKKR_UNROLL_HOST
    for (int axis = 0; axis < 3; ++axis) {
      const int* end = offsets + later.offsets + 2 * (axis + 1) * reach;
      for (int step = 1; step <= std::min(2, reach); ++step) {
        fetch(x + first + place(end[-2 * step]), 1 << axis);
        if (axis > 0) fetch(x + first + place(end[1 - 2 * step]), 1 << axis);
      }
    }
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    constexpr int lead = 3;
    const int spans = host ? 1 : lanes / Span;
    const int first = team.league_rank() * (items_of_team / spans);
    for (int item = team.team_rank(); item < items_of_team; item += team_size) {
      const int index = first + item / spans;
      if (index >= centre_count) return;
      KOKKR_KEEP_LOOP
      for (int lane = 0; lane < Span; lane += width) {
        if constexpr (host && Span >= 8) {
          if (lane % 8 == 0) prefetch(centres[std::min(index + lead, centre_count - 1)], lane);
        }
        on_cube(centres[index], item % spans * Span + lane);
      }
    }
  }

  void launch(const char* label) const {
    if (centre_count == 0) return;
    const Policy policy(divide_up(centre_count, items_of_team * Span / lanes), team_size);
    Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, LightKernel()), *this);
  }
};

}  // namespace kokkr::detail
