// The kernels of y = (-laplace + V) x. They treat real and imaginary parts alike, as lanes.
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
  int centre_count, points, lanes, pairs, reach;
  bool streams;  // y would not stay in a CPU's caches, and starts on one of their lines
  double weights[Laplacian::most_pairs];
};

/// A thread takes `Span` lanes of a centre, which on a CPU are all. A team's centres are
/// neighbours, and share a cache.
template <class Kernel, int Span, int Threads, int Teams, int Items>
struct OverCentres : StencilData {
  using Policy = Kokkos::TeamPolicy<StateExecution, Kokkos::LaunchBounds<Threads, Teams>>;
  using Register = typename Doubles<Span, StateExecution>::Type;
  static constexpr bool host = on_host<StateExecution>;
  static constexpr int team_size = host ? 1 : Threads;
  static constexpr int registers = Span / Doubles<Span, StateExecution>::size;
  static constexpr bool fetches = host && Span >= 8;
  static constexpr bool can_stream = fetches && has_streaming_stores;

  KOKKOS_FORCEINLINE_FUNCTION std::ptrdiff_t place(std::ptrdiff_t point) const {
    return point * (host ? Span : lanes);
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

  /// GCC drops a call that only prefetches, so this and its callers must be inlined.
  [[gnu::always_inline]] static void fetch(const void* values) {
    KOKKR_UNROLL_HOST
    for (int line = 0; line < 8 * Span; line += 64)
      __builtin_prefetch(static_cast<const char*>(values) + line, 0, 2);
  }
  [[gnu::always_inline]] void fetch_result(std::ptrdiff_t point) const {
    if (!(can_stream && streams)) fetch(result(point, 0));
  }
  KOKKOS_FORCEINLINE_FUNCTION Centre after(int index, int lead) const {
    return centres[index + lead < centre_count ? index + lead : index];
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int spans = host ? 1 : lanes / Span;
    const int first = team.league_rank() * (Items / spans);
    for (int item = team.team_rank(); item < Items; item += team_size) {
      if (first + item / spans >= centre_count) break;
      static_cast<const Kernel*>(this)->on_centre(first + item / spans, item % spans * Span);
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

template <int Span, bool AtBoundary>
struct PointStencil : OverCentres<PointStencil<Span, AtBoundary>, Span, 512, 2, 1024> {
  using PointStencil::OverCentres::registers;
  using typename PointStencil::OverCentres::Register;

  KOKKOS_FORCEINLINE_FUNCTION const Register* at(std::ptrdiff_t point, int lane) const {
    const bool ghost = AtBoundary && point >= this->points;
    return reinterpret_cast<const Register*>((ghost ? this->ghosts : this->x) +
                                             this->place(ghost ? point - this->points : point) +
                                             lane);
  }

  /// What a CPU has not yet in its cache lies at the ends of the stencil's arms.
  [[gnu::always_inline]] void prefetch(const Centre later) const {
    const int* distances = this->offsets + later.offsets;
    this->fetch_result(later.point);
    for (int pair = this->reach - 1; pair < this->pairs; pair += this->reach) {
      this->fetch(at(later.point + distances[2 * pair], 0));
      if (pair >= this->reach) this->fetch(at(later.point + distances[2 * pair + 1], 0));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_centre(int index, int lane) const {
    if constexpr (PointStencil::fetches) prefetch(this->after(index, 24));
    const Centre centre = this->centres[index];
    const std::ptrdiff_t point = centre.point;
    const int* distances = this->offsets + centre.offsets;
    Register sum[registers];
    KOKKR_UNROLL_HOST
    for (int k = 0; k < registers; ++k) sum[k] = this->diagonal[point] * at(point, lane)[k];
    KOKKR_UNROLL_FOURFOLD
    for (int pair = 0; pair < this->pairs; ++pair) {
      const Register* ahead = at(point + distances[2 * pair], lane);
      const Register* behind = at(point + distances[2 * pair + 1], lane);
      KOKKR_UNROLL_HOST
      for (int k = 0; k < registers; ++k)
        sum[k] = sum[k] + this->weights[pair] * (ahead[k] + behind[k]);
    }
    KOKKR_UNROLL_HOST
    for (int k = 0; k < registers; ++k) this->store(this->result(point, lane)[k], sum[k]);
  }
};

/// Cubes of eight points load 13 values for each, where a single one loads 25. `Reach` is the
/// stencil's where it is known when compiling, and otherwise 0.
template <int Span, int Reach>
struct CubeStencil : OverCentres<CubeStencil<Span, Reach>, Span, 128, 4, 128> {
  using CubeStencil::OverCentres::registers;
  using typename CubeStencil::OverCentres::Register;
  using Sums = Register[8][registers];
  static constexpr int lines_at_once = CubeStencil::host ? 1 : 4;

  KOKKOS_FORCEINLINE_FUNCTION int steps() const { return Reach > 0 ? Reach : this->reach; }
  KOKKOS_FORCEINLINE_FUNCTION const Register* at(const double* from, int distance) const {
    return reinterpret_cast<const Register*>(from + this->place(distance));
  }

  /// The first corner on one of the four lines along an axis.
  KOKKOS_FORCEINLINE_FUNCTION static int start_of(int line, int axis) {
    return line + (line >> axis << axis);
  }

  /// Each value on a line is a neighbour of both its corners.
  KOKKOS_FORCEINLINE_FUNCTION void on_lines(Sums& sums, const Centre cube, int lane, int axis,
                                            int first_line) const {
    const int length = steps();
    const double* own = this->x + this->place(cube.point) + lane;
    const double* weight = this->weights + axis * length;
    const int* distances = this->offsets + cube.offsets + 2 * axis * length;
    KOKKR_UNROLL_WHOLE
    for (int k = 0; k < registers; ++k) {
      Register sum[2 * lines_at_once];
      const auto corner = [&](int n) {
        return start_of(first_line + n / 2, axis) + (n % 2 << axis);
      };
      const auto value = [&](const double* from, int n) {
        return at(from, corner_offset(corner(n)))[k];
      };
      KOKKR_UNROLL_WHOLE
      for (int n = 0; n < 2 * lines_at_once; ++n) {
        sum[n] = axis > 0 ? sums[corner(n)][k]
                          : this->diagonal[cube.point + corner_offset(corner(n))] * value(own, n);
        sum[n] = sum[n] + weight[0] * value(own, n ^ 1);
      }
      KOKKR_UNROLL_FOURFOLD
      for (int step = 0; step < length; ++step) {
        KOKKR_UNROLL_WHOLE
        for (int n = 0; n < 2 * lines_at_once; ++n) {
          const Register beyond = value(own + this->place(distances[2 * step + 1 - n % 2]), n & ~1);
          sum[n] = sum[n] + weight[step] * beyond;
          if (step + 1 < length) sum[n ^ 1] = sum[n ^ 1] + weight[step + 1] * beyond;
        }
      }
      KOKKR_UNROLL_WHOLE
      for (int n = 0; n < 2 * lines_at_once; ++n) {
        if (axis < 2) {
          sums[corner(n)][k] = sum[n];
        } else {
          this->store(this->result(cube.point + corner_offset(corner(n)), lane)[k], sum[n]);
        }
      }
    }
  }

  /// What a CPU has not yet in its cache lies at the ends of the lines.
  [[gnu::always_inline]] void prefetch(const Centre later, int axis, int corner) const {
    const std::ptrdiff_t point = later.point + corner_offset(corner);
    const double* own = this->x + this->place(point);
    const int* end = this->offsets + later.offsets + 2 * (axis + 1) * steps();
    if (axis == 0) {
      this->fetch_result(point);
      this->fetch_result(point + corner_offset(1));
    }
    for (std::ptrdiff_t step = 1; step <= std::min(2, steps()); ++step) {
      this->fetch(at(own, end[-2 * step]));
      if (axis > 0) this->fetch(at(own, end[1 - 2 * step]));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_centre(int index, int lane) const {
    const Centre cube = this->centres[index];
    const Centre later = this->after(index, 8);
    alignas(64) Sums sums;
    KOKKR_UNROLL_WHOLE
    for (int line = 0; line < 12; line += lines_at_once) {
      if constexpr (CubeStencil::fetches) prefetch(later, line / 4, start_of(line % 4, line / 4));
      on_lines(sums, cube, lane, line / 4, line % 4);
    }
  }
};

}  // namespace kokkr::detail
