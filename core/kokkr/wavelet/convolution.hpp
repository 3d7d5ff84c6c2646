// The one kernel of the wavelet basis: a convolution along an array's first axis, which then
// becomes its last. Three of them treat all axes, and restore their order.
#pragma once

#include <kokkr/wavelet/filter.hpp>

namespace kokkr::detail {

/// From [length][others][lanes] to [others][length][lanes], on the device.
struct Pass {
  int length, others, lanes;
  bool periodic;  // or else zeros lie beyond the ends
  const double* from;
  double* to;

  /// For sums over the axes; either may be null.
  const double* addend = nullptr;  // lies as `from`, and is added to the result
  double* copy = nullptr;          // lies as `to`, and gets `from` unfiltered
};

void convolve(const Filter& filter, const Pass& pass);

}  // namespace kokkr::detail
