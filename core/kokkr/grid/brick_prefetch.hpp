// Brings into a CPU's cache those neighbours of a brick that no earlier brick of its beam has read.
#pragma once

#include <kokkr/grid/stencil_plan.hpp>

namespace kokkr::detail {

/// Of a brick with `Span` values for each point. The requests go out in even `Parts`, between the
/// arithmetic: a CPU drops those for which it has no room.
template <int Span, int Parts>
class BrickPrefetch {
 public:
  BrickPrefetch() = default;

  /// `distances` are the brick's as a cube of the StencilPlan.
  BrickPrefetch(const double* own, const int* distances, int rings) {
    constexpr int slice_of_beam = Domain::beam * Domain::beam * Domain::brick;
    for (int axis = 0; axis < 3; ++axis) {
      const int* last = distances + std::ptrdiff_t{2} * (rings * (axis + 1) - 1);
      const std::ptrdiff_t ahead = last[0];
      const std::ptrdiff_t behind = last[1] - (Domain::brick - 1) * brick_stride(axis);
      if (axis == 0 || std::abs(ahead) > slice_of_beam) {
        bricks_[axis] = own + ahead * Span;
      } else {
        bricks_[axis] = std::abs(behind) > slice_of_beam ? own + behind * Span : bricks_[0];
      }
    }
  }

  /// GCC drops a call that only prefetches, so this must be inlined.
  [[gnu::always_inline]] void request(unsigned part) const {
    constexpr unsigned values = Domain::brick_points * Span;
    constexpr unsigned in_line = 64 / sizeof(double);
    KOKKR_UNROLL_HOST
    for (unsigned value = 0; value * Parts < values; value += in_line) {
      for (const double* brick : bricks_)
        __builtin_prefetch(brick + (part * values / Parts + value), 0, 2);
    }
  }

 private:
  /// The one ahead in the beam, and on each other axis the one beside the beam, or else the first.
  const double* bricks_[3]{};
};

}  // namespace kokkr::detail
