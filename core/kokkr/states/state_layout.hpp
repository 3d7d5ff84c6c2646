// How a batch of states lies in memory: [point][plane][state], in doubles.
#pragma once

#include <cstddef>
#include <functional>

namespace kokkr::detail {

inline constexpr int widest_batch = 16;

/// The least power of two that holds so many states, up to the widest.
inline int batch_width(int states) {
  int width = widest_batch;
  while (width / 2 >= states) width /= 2;
  return width;
}

struct StateLayout {
  int points;  // of this rank: grid points, or the coefficients of any other basis
  int width;   // states
  int planes;  // 1 for real states; 2 for a real and an imaginary part

  int lanes() const { return planes * width; }
  std::size_t size() const { return std::size_t{1} * points * lanes(); }
  double bytes() const { return 8.0 * points * lanes(); }
};

/// Sets y = H x, for batches in the device's memory. Collective.
using StateOperator = std::function<void(const double* x, double* y)>;

}  // namespace kokkr::detail
