// The stencil for cubes of points, which share their loads. At order 8 a point takes 13 in a cube
// of edge 2 and 9 in one of edge 4, where a single point takes 25.
#pragma once

#include <kokkr/block/tile/bulk_prefetch.hpp>
#include <kokkr/block/tile/hold_in_register.hpp>
#include <kokkr/grid/brick_prefetch.hpp>
#include <kokkr/grid/stencil_sweep.hpp>
#include <kokkr/states/state_layout.hpp>

namespace kokkr::detail {

/// A GPU's thread keeps a cube's sums in registers, and a CPU's in its first cache.
inline constexpr int cube_edge = on_host<StateExecution> ? Domain::brick : 2;

/// A GPU's kernel for a fixed number of lanes forms few addresses, and gains from a larger team.
template <class Kernel, int Span, int Lanes, int Threads = (Lanes > 0 ? 256 : 128)>
using OverCubes = OverCentres<Kernel, Span, Threads, 512 / Threads,
                              on_host<StateExecution> ? 16 : Threads, Lanes>;

template <int Span, int Reach, int Lanes = 0>
struct CubeStencil : OverCubes<CubeStencil<Span, Reach, Lanes>, Span, Lanes> {
  using CubeStencil::OverCentres::host;
  using CubeStencil::OverCentres::registers;
  using typename CubeStencil::OverCentres::Register;
  static constexpr int edge = cube_edge, lines = edge * edge, rings = divide_up(Reach, edge);
  static constexpr int lines_at_once = host ? 1 : lines;
  using Point = Register[registers];
  using Prefetch = BrickPrefetch<Span, 3 * lines * registers>;

  /// A cube and its neighbours on one axis.
  struct Row {
    const double *own, *beyond[2 * rings];
    double weights[Reach];
  };

  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Row row_of(const Centre cube, int lane) const {
    Row row;
    row.own = this->x + this->place(cube.point) + lane;
    for (int k = 0; k < 2 * rings; ++k)
      row.beyond[k] = row.own + this->place(this->offsets[cube.offsets + 2 * rings * Axis + k]);
    for (int k = 0; k < Reach; ++k) row.weights[k] = this->weights[Axis * Reach + k];
    return row;
  }

  /// Register `k` at a position on the line from `start`. The cube has positions 0 to edge - 1.
  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Register load(const Row& row, std::ptrdiff_t start, int position,
                                            int k) const {
    const int side = position < 0 ? 1 : 0;
    const int ring = (position < 0 ? edge - 1 - position : position) / edge;
    const int offset = (position + side) % edge * brick_stride(Axis);
    const double* layer = ring == 0 ? row.own : row.beyond[2 * (ring - 1) + side];
    Register value =
        reinterpret_cast<const Register*>(layer + this->place(start) + this->place(offset))[k];
    if constexpr (CubeStencil::whole_lines) value = hold_in_register(value);
    return value;
  }

  /// Gives a line's points their differences along it, added to `earlier(offset, own value)`.
  template <int Axis, class Earlier>
  KOKKOS_FORCEINLINE_FUNCTION void on_line(Register (&sums)[edge], const Row& row,
                                           std::ptrdiff_t start, int k,
                                           const Earlier& earlier) const {
    Register window[edge + 2 * Reach];
    Register* values = window + Reach;
    KOKKR_UNROLL_WHOLE
    for (int n = 0; n < edge; ++n) {
      values[n] = load<Axis>(row, start, n, k);
      sums[n] = earlier(n * brick_stride(Axis), values[n]);
    }
    KOKKR_UNROLL_WHOLE
    for (int step = 1; step <= Reach; ++step) {
      values[-step] = load<Axis>(row, start, -step, k);
      values[edge - 1 + step] = load<Axis>(row, start, edge - 1 + step, k);
      KOKKR_UNROLL_WHOLE
      for (int n = 0; n < edge; ++n)
        sums[n] = sums[n] + row.weights[step - 1] * (values[n - step] + values[n + step]);
    }
  }

  /// The first axis starts from the diagonal, and the last one stores the result. Between them the
  /// sums are `kept` as a brick's points lie.
  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION void on_axis(Point* kept, const Centre cube, int lane,
                                           const Prefetch& next) const {
    const Row row = row_of<Axis>(cube, lane);
    const double* diagonal = this->diagonal + cube.point;
    for (int first = 0; first < lines; first += lines_at_once) {
      KOKKR_UNROLL_WHOLE
      for (int k = 0; k < registers; ++k) {
        if constexpr (host) next.request((Axis * lines + first) * registers + k);
        Register sums[lines_at_once][edge];
        KOKKR_UNROLL_WHOLE
        for (int line = 0; line < lines_at_once; ++line) {
          const std::ptrdiff_t start = line_offset(edge, Axis, first + line);
          on_line<Axis>(sums[line], row, start, k, [&](int offset, const Register& own) {
            return Axis == 0 ? (diagonal + start)[offset] * own : (kept + start)[offset][k];
          });
        }
        KOKKR_UNROLL_WHOLE
        for (int n = 0; n < lines_at_once * edge; ++n) {
          const std::ptrdiff_t start = line_offset(edge, Axis, first + n / edge);
          const int offset = n % edge * brick_stride(Axis);
          if constexpr (Axis < 2) {
            (kept + start)[offset][k] = sums[n / edge][n % edge];
          } else {
            this->store(this->result(cube.point + start + offset, lane)[k],
                        sums[n / edge][n % edge]);
          }
        }
      }
    }
  }

  /// A GPU asks for the bricks of the teams that will start next; see slabs.hpp.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_later_brick(int index) const {
    constexpr int size = Domain::brick_points;
    constexpr int values_ahead = 150000;
    const int lead = (values_ahead / (edge * lines)) >> this->lane_bits;
    const int point = this->after(index, lead).point;
    const int step = point - this->after(index, lead - 1).point;
    const bool starts_brick = step < 0 || step >= size;
    if (!starts_brick || point + size > this->points) return;
    prefetch_values(this->x + this->place(point), size * this->lanes);
    prefetch_values(this->diagonal + (point & ~1), size);
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_centre(int index, int lane) const {
    const Centre cube = this->centres[index];
    Prefetch next;
    if constexpr (host) {
      const Centre later = this->after(index, 1);
      next = {this->x + this->place(later.point), this->offsets + later.offsets, rings};
    } else if (Span == 2 && lane == 0) {
      prefetch_later_brick(index);
    }
    alignas(64) Point kept[Domain::brick_points];
    on_axis<0>(kept, cube, lane, next);
    on_axis<1>(kept, cube, lane, next);
    on_axis<2>(kept, cube, lane, next);
  }
};

template <int Span, int Reach = max_stencil_order / 2>
void launch_cubes(const StencilData& data) {
  if constexpr (Reach > 1) {
    if (data.reach < Reach) return launch_cubes<Span, Reach - 1>(data);
  }
  const char* label = "kokkr::stencil::cubes";
  constexpr int usual_reach = 4;
  if constexpr (!on_host<StateExecution> && Span == 2 && Reach == usual_reach) {
    constexpr int real = widest_batch;
    if (data.lanes == real) return CubeStencil<Span, Reach, real>::launch(label, data);
    if (data.lanes == 2 * real) return CubeStencil<Span, Reach, 2 * real>::launch(label, data);
  }
  CubeStencil<Span, Reach>::launch(label, data);
}

}  // namespace kokkr::detail
