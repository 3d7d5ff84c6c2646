#include <utility>

#include <kokkr/math/harmonics.hpp>
#include <kokkr/math/quadrature.hpp>

namespace kokkr::detail {

namespace {

/// Directions on which products of harmonics with degrees that add up to 2 `half` sum exactly.
std::vector<std::pair<Vector3, double>> sphere_rule(int half) {
  const int azimuths = 2 * half + 1;
  std::vector<std::pair<Vector3, double>> nodes;
  for (const auto& [z, weight] : gauss_legendre(half + 1, -1, 1)) {
    for (int k = 0; k < azimuths; ++k) {
      const Scalar xy = std::polar(std::sqrt(1 - z * z), 2 * pi * k / azimuths);
      nodes.push_back({{xy.real(), xy.imag(), z}, weight * 2 * pi / azimuths});
    }
  }
  return nodes;
}

}  // namespace

SolidHarmonics::SolidHarmonics(int lmax) : lmax_(lmax) {
  for (int m = 0; m <= lmax; ++m) {
    const double sectoral = std::sqrt(m == 0 ? 1 / (4 * pi) : (2 * m + 1.0) / (m == 1 ? 1 : 2 * m));
    const auto coupling = [m](int l) { return std::sqrt((l * l - m * m) / (4.0 * l * l - 1)); };
    for (int l = m; l <= lmax; ++l)
      factors_.push_back({sectoral, 1 / coupling(l + 1), l > m ? coupling(l) : 0});
  }
}

void SolidHarmonics::operator()(const Vector3& r, double* values) const {
  evaluate(lmax_, factors_.data(), r, values);
}

std::vector<double> real_harmonics(int lmax, const Vector3& direction) {
  constexpr int tabulated = 30;
  static const std::vector<SolidHarmonics> tables = [] {
    std::vector<SolidHarmonics> all;
    for (int l = 0; l <= tabulated; ++l) all.emplace_back(l);
    return all;
  }();
  std::vector<double> harmonics(tables.at(lmax).size());
  tables[lmax](unit(direction), harmonics.data());
  return harmonics;
}

std::vector<double> rotation_of_harmonics(int lmax, const std::function<Vector3(Vector3)>& turn) {
  const std::size_t size = (lmax + 1UL) * (lmax + 1UL);
  std::vector<double> matrix(size * size);
  for (const auto& [direction, weight] : sphere_rule(lmax)) {
    const std::vector<double> before = real_harmonics(lmax, direction);
    const std::vector<double> after = real_harmonics(lmax, turn(direction));
    for (std::size_t k = 0; k < matrix.size(); ++k)
      matrix[k] += weight * after[k / size] * before[k % size];
  }
  return matrix;
}

std::vector<Gaunt> gaunt_coefficients(int lmax) {
  std::vector<std::vector<double>> harmonics;
  std::vector<double> weights;
  for (const auto& [direction, weight] : sphere_rule(2 * lmax)) {
    harmonics.push_back(real_harmonics(2 * lmax, direction));
    weights.push_back(weight);
  }
  std::vector<Gaunt> coefficients;
  const int size = (lmax + 1) * (lmax + 1);
  for (int pair = 0; pair < size * size; ++pair) {
    const int first = pair / size;
    const int second = pair % size;
    std::vector<double> sums(harmonics[0].size());
    for (int point = 0; point < count(weights); ++point) {
      const std::vector<double>& y = harmonics[point];
      const double factor = weights[point] * y[first] * y[second];
      for (int third = 0; third < count(sums); ++third) sums[third] += factor * y[third];
    }
    for (int third = 0; third < count(sums); ++third) {
      // Zeros must be exact, since they multiply huge Hankel functions.
      if (std::abs(sums[third]) > 1e-12)
        coefficients.push_back({first, second, third, sums[third]});
    }
  }
  return coefficients;
}

std::vector<Scalar> hankel(int lmax, Scalar z) {
  const Scalar inverse = 1.0 / z;
  Scalar below = std::exp(imaginary_unit * z) * inverse;  // l = -1
  std::vector<Scalar> h(lmax + 1, -imaginary_unit * below);
  for (int l = 0; l < lmax; ++l) {
    h[l + 1] = (2.0 * l + 1) * inverse * h[l] - below;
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
