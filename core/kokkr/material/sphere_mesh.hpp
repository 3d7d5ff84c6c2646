// The radial mesh of an atomic sphere, which is even in x = ln r and ends on the surface. All its
// rules use polynomials through eight points, so that one quadrature serves the thousands of Ry in
// a total energy.
#pragma once

#include <vector>

#include <kokkr/material/radial.hpp>

namespace kokkr::detail {

/// A value at each point of the mesh.
using Radial = std::vector<double>;

class SphereMesh {
 public:
  static constexpr int points = 257;
  static constexpr double innermost = 1e-5;  // of the radius

  explicit SphereMesh(double radius);

  static double step();
  double radius() const { return r.back(); }

  /// Over r, of f and of the product of two.
  double integral(const Radial& f) const;
  double integral(const Radial& f, const Radial& g) const;
  double weight(int point) const;

  /// From the origin to each point.
  Radial running_integral(const Radial& f) const;
  Radial derivative(const Radial& f) const;

  /// The value at any radius within the mesh.
  double at(const Radial& f, double radius) const;

  /// At `parts` times as many steps.
  static std::vector<double> subdivided(const Radial& f, int parts);

  /// V_H(r) = (2 / r) int_0^r u + 2 int_r^S u / r', of the density u = 4 pi r^2 n.
  Radial hartree_potential(const Radial& u) const;

  // A potential is kept without its nucleus, as V + 2 Z / r. A table holds r V.

  RadialTable as_table(const Radial& potential, int z) const;

  /// Beyond the table's ends, V + 2 Z / r stays constant.
  Radial from_table(const RadialTable& table, int z) const;

  Radial r;
};

inline void scale(Radial& f, double factor) {
  for (double& value : f) value *= factor;
}

/// f += factor g
inline void add_scaled(Radial& f, double factor, const Radial& g) {
  for (std::size_t i = 0; i < f.size(); ++i) f[i] += factor * g[i];
}

}  // namespace kokkr::detail
