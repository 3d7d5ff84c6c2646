#include <array>
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/sphere_mesh.hpp>
#include <kokkr/math/quadrature.hpp>

namespace kokkr::detail {
namespace {

constexpr int stencil = 8;
using Stencil = std::array<double, stencil>;

/// The first point of the polynomial that serves the step after `point`.
int window_of(int point) {
  return std::clamp(point - stencil / 2 + 1, 0, SphereMesh::points - stencil);
}

/// Lagrange's weights, for a place that is counted from the window's first point.
template <class Number>
std::array<Number, stencil> lagrange_at(Number place) {
  std::array<Number, stencil> weights{};
  for (int node = 0; node < stencil; ++node) {
    weights[node] = 1;
    for (int other = 0; other < stencil; ++other) {
      if (other != node) weights[node] *= (place - 1.0 * other) / (1.0 * node - other);
    }
  }
  return weights;
}

double apply_stencil(const Stencil& weights, const Radial& f, int first) {
  return std::inner_product(weights.begin(), weights.end(), f.begin() + first, 0.0);
}

/// For each place in the window, in units of the step.
struct MeshRules {
  MeshRules() {
    for (int place = 0; place < stencil; ++place) {
      for (const auto& [x, weight] : gauss_legendre(stencil / 2, place, place + 1)) {
        for (int node = 0; node < stencil; ++node)
          over_step[place][node] += weight * lagrange_at(x)[node];
      }
      for (int node = 0; node < stencil; ++node)  // by a complex step
        slope[place][node] = 1e20 * lagrange_at(Scalar(place, 1e-20))[node].imag();
    }
    for (int point = 0; point + 1 < SphereMesh::points; ++point) {
      for (int node = 0; node < stencil; ++node)
        whole[window_of(point) + node] += over_step[point - window_of(point)][node];
    }
  }

  std::array<Stencil, stencil> over_step{}, slope{};
  std::array<double, SphereMesh::points> whole{};
};

const MeshRules& mesh_rules() {
  static const MeshRules rules;
  return rules;
}

}  // namespace

SphereMesh::SphereMesh(double radius) : r(logarithmic_mesh(innermost * radius, radius, points)) {}

double SphereMesh::step() { return -std::log(innermost) / (points - 1); }

double SphereMesh::weight(int point) const { return step() * mesh_rules().whole[point] * r[point]; }

double SphereMesh::integral(const Radial& f) const {
  double sum = 0;
  for (int i = 0; i < points; ++i) sum += weight(i) * f[i];
  return sum;
}

double SphereMesh::integral(const Radial& f, const Radial& g) const {
  double sum = 0;
  for (int i = 0; i < points; ++i) sum += weight(i) * f[i] * g[i];
  return sum;
}

Radial SphereMesh::running_integral(const Radial& f) const {
  Radial over_x(points);
  for (int i = 0; i < points; ++i) over_x[i] = step() * r[i] * f[i];
  Radial sum(points);
  for (int i = 0; i + 1 < points; ++i)
    sum[i + 1] =
        sum[i] + apply_stencil(mesh_rules().over_step[i - window_of(i)], over_x, window_of(i));
  return sum;
}

Radial SphereMesh::derivative(const Radial& f) const {
  Radial slope(points);
  for (int i = 0; i < points; ++i)
    slope[i] =
        apply_stencil(mesh_rules().slope[i - window_of(i)], f, window_of(i)) / (step() * r[i]);
  return slope;
}

double SphereMesh::at(const Radial& f, double radius) const {
  const double place = std::log(radius / r[0]) / step();
  const int first = window_of(static_cast<int>(place));
  return apply_stencil(lagrange_at(place - first), f, first);
}

std::vector<double> SphereMesh::subdivided(const Radial& f, int parts) {
  std::vector<Stencil> weights(std::size_t{1} * stencil * parts);
  for (int k = 0; k < count(weights); ++k) weights[k] = lagrange_at(1.0 * k / parts);
  std::vector<double> fine((points - 1) * parts + 1);
  for (int k = 0; k < count(fine); ++k) {
    const int first = window_of(k / parts);
    fine[k] = apply_stencil(weights[k - first * parts], f, first);
  }
  return fine;
}

Radial SphereMesh::hartree_potential(const Radial& u) const {
  Radial over_r(points);
  for (int i = 0; i < points; ++i) over_r[i] = u[i] / r[i];
  const Radial outer = running_integral(over_r);
  Radial potential = running_integral(u);
  for (int i = 0; i < points; ++i)
    potential[i] = 2 * (potential[i] / r[i] + outer.back() - outer[i]);
  return potential;
}

RadialTable SphereMesh::as_table(const Radial& potential, int z) const {
  RadialTable table{r, potential};
  for (int i = 0; i < points; ++i) table.values[i] = r[i] * potential[i] - 2 * z;
  return table;
}

Radial SphereMesh::from_table(const RadialTable& table, int z) const {
  // A table from elsewhere has too few digits to give the rest beside the nucleus.
  const bool is_own = count(table.radii) == points && table.radii[0] > 0;
  const double least = is_own ? table.radii[0] : std::max(table.radii[0], 1e-3);
  Radial potential(points);
  for (int i = 0; i < points; ++i) {
    const double radius = std::min(std::max(r[i], least), table.radii.back());
    potential[i] = (table(radius) + 2 * z) / radius;
  }
  return potential;
}

}  // namespace kokkr::detail
