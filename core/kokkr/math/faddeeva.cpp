// A series in (c - z) / (c + z), whose coefficients are those of the Fourier series of
// (c^2 + t^2) exp(-t^2) in the angle 2 atan(t / c). Weideman, SIAM J. Numer. Anal. 31, 1497 (1994).
#include <array>

#include <kokkr/math/faddeeva.hpp>

namespace kokkr::detail {

Scalar scaled_erfc(Scalar z) {
  constexpr int terms = 32;
  static const double c = std::sqrt(terms / std::sqrt(2.0));
  static const std::array<double, terms> coefficients = [] {
    std::array<double, terms> highest_first{};
    for (int k = 1 - 2 * terms; k < 2 * terms; ++k) {
      const double angle = k * pi / (2 * terms);
      const double t = c * std::tan(angle / 2);
      for (int n = 0; n < terms; ++n)
        highest_first[n] +=
            (c * c + t * t) * std::exp(-t * t) * std::cos((terms - n) * angle) / (4 * terms);
    }
    return highest_first;
  }();
  const Scalar inverse = std::conj(c + z) / std::norm(c + z);
  const Scalar x = (c - z) * inverse;
  Scalar sum = 0;
  for (const double coefficient : coefficients) sum = sum * x + coefficient;
  return (2.0 * sum * inverse + 1 / std::sqrt(pi)) * inverse;
}

}  // namespace kokkr::detail
