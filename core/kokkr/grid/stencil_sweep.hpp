// What the kernels of y = (-laplace + V) x share. They treat real and imaginary parts alike, as
// lanes.
#pragma once

#include <kokkr/base/compiler.hpp>
#include <kokkr/block/tile/layout.hpp>
#include <kokkr/block/tile/streaming_store.hpp>
#include <kokkr/grid/stencil_plan.hpp>
#include <kokkr/parallel/lanes.hpp>

namespace kokkr::detail {

struct StencilData {
  const Centre* centres;
  const int* offsets;
  const double *diagonal, *x, *ghosts;
  double* y;
  int centre_count, points, pairs, reach;
  int lanes, lane_bits;  // a power of two, and its exponent
  bool streams;          // y would not stay in the caches, and starts on one of their lines
  double weights[Laplacian::most_pairs];
};

/// A thread takes `Span` lanes of a centre: all on a CPU, and one or two on a GPU. A team's centres
/// are neighbours, and share a cache. `Lanes` is their number, or 0 for any.
template <class Kernel, int Span, int Threads, int Teams, int Items, int Lanes = 0>
struct OverCentres : StencilData {
  using Policy = Kokkos::TeamPolicy<StateExecution, Kokkos::LaunchBounds<Threads, Teams>>;
  using Register = typename Doubles<Span, StateExecution>::Type;
  static constexpr bool host = on_host<StateExecution>;
  static constexpr int team_size = host ? 1 : Threads;
  static constexpr int registers = Span / Doubles<Span, StateExecution>::size;
  static constexpr bool whole_lines = host && Span >= 8;  // of a CPU's cache, for each point
  static constexpr bool can_stream = (host ? whole_lines : Span == 2) && has_streaming_stores;

  KOKKOS_FORCEINLINE_FUNCTION std::ptrdiff_t place(std::ptrdiff_t point) const {
    constexpr int fixed = host ? Span : Lanes;
    return point * (fixed > 0 ? fixed : lanes);
  }
  KOKKOS_FORCEINLINE_FUNCTION Register* result(std::ptrdiff_t point, int lane) const {
    return reinterpret_cast<Register*>(y + place(point) + lane);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Register& to, const Register& value) const {
    if constexpr (can_stream) {
      if (streams) return store_streaming(to, value);
    }
    to = value;
  }

  KOKKOS_FORCEINLINE_FUNCTION Centre after(int index, int lead) const {
    return centres[index + lead < centre_count ? index + lead : index];
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int span_bits = host ? 0 : lane_bits - Span / 2;  // a GPU divides slowly
    const std::ptrdiff_t first = std::ptrdiff_t{team.league_rank()} * Items + team.team_rank();
    KOKKR_ROLLED
    for (int round = 0; round < Items / team_size; ++round) {
      const std::ptrdiff_t item = first + round * team_size;
      if (item >> span_bits >= centre_count) break;
      const int lane = host ? 0 : static_cast<int>((item * Span) & (lanes - 1));
      static_cast<const Kernel*>(this)->on_centre(static_cast<int>(item >> span_bits), lane);
    }
    if constexpr (can_stream) finish_streaming();
  }

  static void launch(const char* label, const StencilData& data) {
    if (data.centre_count == 0) return;
    const Policy policy(divide_up(data.centre_count, Items * Span / data.lanes), team_size);
    Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, LightKernel()),
                         Kernel{{data}});
  }
};

}  // namespace kokkr::detail
