// Scalars, constants and small helpers that every folder uses.
#pragma once

#include <algorithm>
#include <complex>
#include <numeric>
#include <vector>

namespace kokkr::detail {

/// A base for classes that hold a resource, or that others point into.
struct NoCopy {
  NoCopy() = default;
  NoCopy(const NoCopy&) = delete;
  NoCopy& operator=(const NoCopy&) = delete;
};

using Scalar = std::complex<double>;

inline constexpr double pi = 3.14159265358979323846;
inline constexpr Scalar imaginary_unit{0, 1};

template <class Container>
int count(const Container& container) {
  return static_cast<int>(container.size());
}

/// 0, 1, ..., size - 1
inline std::vector<int> first_numbers(int size) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// All the values, or `most` of them. They are spread by the golden ratio, which no period in the
/// values can match.
inline std::vector<int> sample_of(const std::vector<int>& values, int most) {
  if (count(values) <= most) return values;
  std::vector<int> sample(most);
  for (int k = 0; k < most; ++k)
    sample[k] = values[static_cast<int>(std::fmod(k * 0.6180339887498949, 1) * count(values))];
  return sample;
}

/// The numbers from `first` to just before `end`.
struct Interval {
  int first = 0, end = 0;

  int size() const { return end - first; }
  bool holds(int index) const { return index >= first && index < end; }
};

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

/// The largest size up to `limit` that cuts `total` into nearly equal parts.
inline int even_part(int total, double limit) {
  return divide_up(total, divide_up(total, static_cast<int>(std::clamp<double>(limit, 1, total))));
}

/// How far a residual that started at one has come towards its tolerance, for progress reports.
inline double share_of_digits(double residual, double tolerance) {
  const double share = std::log(residual) / std::log(tolerance);
  return share > 0 ? std::min(share, 0.99) : 0;
}

}  // namespace kokkr::detail
