// The least asymmetric Daubechies scaling function of 16 terms, from its defining equations:
// phi(x) = sqrt(2) sum h_k phi(2 x - k), for k from -7 to 8.
#pragma once

#include <map>

namespace kokkr::detail {

using Taps = std::map<int, double>;

struct Daubechies {
  Daubechies();

  Taps low_pass;

  /// The quadrature with the first 16 moments of phi, on the nodes -7 to 8. It also gives the
  /// values of a smooth function from its coefficients.
  Taps magic;

  /// The integrals of phi(x) and a derivative of phi(x - l), for l from -14 to 14.
  Taps first_derivative, second_derivative;
};

/// Computed once.
const Daubechies& daubechies();

}  // namespace kokkr::detail
