// Scalars, constants and integer helpers that every folder uses.
#pragma once

#include <complex>

namespace kokkr::detail {

using Scalar = std::complex<double>;

inline constexpr double pi = 3.14159265358979323846;
inline constexpr Scalar imaginary_unit{0, 1};

template <class Container>
int count(const Container& container) {
  return static_cast<int>(container.size());
}

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace kokkr::detail
