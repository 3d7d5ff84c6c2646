// Spherical Bessel functions of a complex argument z != 0 with Im z >= 0, for l = 0 to lmax.
#pragma once

#include <vector>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

/// The square root of an energy on the physical sheet, Im k >= 0.
inline Scalar wave_number(Scalar energy) {
  return std::sqrt(Scalar(energy.real(), std::abs(energy.imag())));
}

std::vector<Scalar> bessel(int lmax, Scalar z);

/// The outgoing wave h = j + i y.
std::vector<Scalar> hankel(int lmax, Scalar z);

}  // namespace kokkr::detail
