// The kernel of y = (-laplace + V) x. It treats real and imaginary parts alike, as lanes.
#pragma once

#include <kokkr/grid/stencil_plan.hpp>
#include <kokkr/states/lanes.hpp>

namespace kokkr::detail {

struct StencilData {
  const Run* runs;
  const int* offsets;
  const double *diagonal, *x, *ghosts;
  double* y;
  int run_count, points, lanes, pairs;
  double weights[Laplacian::most_pairs];
};

/// A thread takes `Span` lanes of a run. A team's runs are neighbours, and share a GPU's cache.
template <int Span, bool AtBoundary>
struct GridStencil : StencilData {
  using Policy = Kokkos::TeamPolicy<StateExecution, Kokkos::LaunchBounds<512, 2>>;
  static constexpr bool host = on_host<StateExecution>;
  static constexpr int team_size = host ? 1 : 512, items_of_team = host ? 64 : 1024;

  /// So that a GPU loads them at once.
  struct alignas(host ? 8 : 8 * Span) Lanes {
    double value[Span];
  };

  KOKKOS_FORCEINLINE_FUNCTION const Lanes& at(int point, int lane) const {
    const bool ghost = AtBoundary && point >= points;
    return *reinterpret_cast<const Lanes*>(
        (ghost ? ghosts : x) + std::ptrdiff_t{ghost ? point - points : point} * lanes + lane);
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_point(int point, int lane, const int* distances) const {
    Lanes sum = at(point, lane);
    for (double& value : sum.value) value *= diagonal[point];

    for (int pair = 0; pair < pairs; ++pair) {
      const Lanes& ahead = at(point + distances[2 * pair], lane);
      const Lanes& behind = at(point + distances[2 * pair + 1], lane);
      for (int s = 0; s < Span; ++s)
        sum.value[s] += weights[pair] * (ahead.value[s] + behind.value[s]);
    }
    *reinterpret_cast<Lanes*>(y + std::ptrdiff_t{point} * lanes + lane) = sum;
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int spans = lanes / Span;
    const int runs_of_team = items_of_team / spans;
    for (int item = team.team_rank(); item < items_of_team; item += team_size) {
      const int index = team.league_rank() * runs_of_team + item / spans;
      if (index >= run_count) return;
      const Run run = runs[index];
      for (int point = run.first; point < run.first + run.points; ++point)
        on_point(point, item % spans * Span, offsets + run.offsets);
    }
  }

  void launch(const char* label) const {
    if (run_count == 0) return;
    const Policy policy(divide_up(run_count, items_of_team * Span / lanes), team_size);
    Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, LightKernel()), *this);
  }
};

}  // namespace kokkr::detail
