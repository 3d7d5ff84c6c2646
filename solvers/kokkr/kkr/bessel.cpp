#include <kokkr/kkr/bessel.hpp>

namespace kokkr::detail {

std::vector<Scalar> hankel(int lmax, Scalar z) {
  const Scalar inverse = 1.0 / z;
  Scalar below = std::exp(imaginary_unit * z) * inverse;  // l = -1
  std::vector<Scalar> h{-imaginary_unit * below};
  for (int l = 0; l < lmax; ++l) {
    h.push_back((2.0 * l + 1) * inverse * h[l] - below);
    below = h[l];
  }
  return h;
}

// The ratio j[l + 1] / j[l] is stable downwards. The cross product with h turns it into j[l], also
// near the zeros of j[0].
std::vector<Scalar> bessel(int lmax, Scalar z) {
  const std::vector<Scalar> h = hankel(lmax + 1, z);
  std::vector<Scalar> j(lmax + 1);
  Scalar ratio = 0;
  for (int l = lmax + 24 + static_cast<int>(1.5 * std::abs(z)); l >= 0; --l) {
    ratio = z / (2.0 * l + 3 - z * ratio);
    if (l <= lmax) j[l] = imaginary_unit / (z * z * (ratio * h[l] - h[l + 1]));
  }
  return j;
}

}  // namespace kokkr::detail
