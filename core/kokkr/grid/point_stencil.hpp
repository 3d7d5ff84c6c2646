// The stencil for single points: on oblique axes, and wherever no cube fits.
#pragma once

#include <kokkr/grid/stencil_sweep.hpp>

namespace kokkr::detail {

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

  /// GCC drops a call that only prefetches, so this and its caller must be inlined.
  [[gnu::always_inline]] static void fetch(const void* values) {
    KOKKR_UNROLL_HOST
    for (int line = 0; line < 8 * Span; line += 64)
      __builtin_prefetch(static_cast<const char*>(values) + line, 0, 2);
  }

  /// What a CPU has not yet in its cache lies at the ends of the stencil's arms.
  [[gnu::always_inline]] void prefetch(const Centre later) const {
    const int* distances = this->offsets + later.offsets;
    if (!(this->can_stream && this->streams)) fetch(this->result(later.point, 0));
    for (int pair = this->reach - 1; pair < this->pairs; pair += this->reach) {
      fetch(at(later.point + distances[2 * pair], 0));
      if (pair >= this->reach) fetch(at(later.point + distances[2 * pair + 1], 0));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_centre(int index, int lane) const {
    if constexpr (PointStencil::whole_lines) prefetch(this->after(index, 24));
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

}  // namespace kokkr::detail
