#include <algorithm>
#include <utility>

#include <kokkr/kkr/contour.hpp>
#include <kokkr/math/quadrature.hpp>
#include <kokkr/math/small_matrix.hpp>

namespace kokkr::detail {
namespace {

/// A fine rule for the weight 1 / (exp(30 x) + 1), from -1 to infinity.
std::vector<Node> fermi_measure() {
  constexpr int panels = 100;
  constexpr double width = 0.1;
  std::vector<Node> nodes;
  for (int panel = 0; panel < panels; ++panel) {
    for (const auto& [x, weight] : gauss_legendre(32, panel * width - 1, (panel + 1) * width - 1))
      nodes.push_back({x, weight / (std::exp(30 * x) + 1)});
  }
  return nodes;
}

/// Gauss' rule for that weight. Lanczos' recurrence gives its Jacobi matrix, whose eigenvalues are
/// the nodes (Golub and Welsch).
std::vector<Node> gauss_fermi(int points) {
  const std::vector<Node> measure = fermi_measure();
  std::vector<double> lower(measure.size());
  std::vector<double> polynomial(measure.size(), 1);
  std::vector<double> diagonal(points);
  std::vector<double> norms(points);
  for (int n = 0; n < points; ++n) {
    double squared = 0;
    for (int k = 0; k < count(measure); ++k) {
      squared += measure[k].weight * polynomial[k] * polynomial[k];
      diagonal[n] += measure[k].weight * polynomial[k] * polynomial[k] * measure[k].x;
    }
    diagonal[n] /= squared;
    norms[n] = std::sqrt(squared);
    for (int k = 0; k < count(measure); ++k) {
      const double unit = polynomial[k] / norms[n];
      polynomial[k] =
          (measure[k].x - diagonal[n]) * unit - norms[n] * std::exchange(lower[k], unit);
    }
  }
  const auto [values, vectors] =
      diagonalize_tridiagonal(diagonal, {norms.begin() + 1, norms.end()});
  std::vector<Node> nodes(points);
  for (int n = 0; n < points; ++n)
    nodes[n] = {values[n], std::pow(norms[0] * vectors[n * points], 2)};
  return nodes;
}

/// Adds to the weights the integrals of their nodes' Lagrange polynomials.
void extend(std::vector<Node>& nodes, double from, double to) {
  const double scale = 4 / (nodes.back().x - nodes.front().x);  // keeps long products in range
  for (const auto& [x, weight] : gauss_legendre(6, from, to)) {
    for (Node& node : nodes) {
      double above = 1;
      double below = 1;
      for (const Node& other : nodes) {
        above *= &other == &node ? 1 : scale * (x - other.x);
        below *= &other == &node ? 1 : scale * (node.x - other.x);
      }
      node.weight += weight * above / below;
    }
  }
}

}  // namespace

// Gauss' rule gains the factor exp(-4 height / length) with each point.
ContourLegs::ContourLegs(const Contour& contour, double anchor, double precision) {
  constexpr double wanted_height = 0.15;
  const auto given_or = [](int given, double least, double wanted, double most) {
    return given > 0 ? given : static_cast<int>(std::ceil(std::clamp(wanted, least, most)));
  };
  const double spacing = 2 * pi * boltzmann * contour.temperature;
  const double digits = std::log(1000 / precision);
  poles = given_or(contour.poles, 5, wanted_height / spacing, 60);
  height = poles * spacing;
  length = anchor - contour.edge() - contour.bottom.value();
  up = given_or(contour.points[0], 5, digits * std::sqrt(height), 1000);
  across = given_or(contour.points[1], 4, 2 + digits * length / (4 * height), 1000);
  through = given_or(contour.points[2], 3, digits * 1.8 / poles, 16);
}

Energies lay_contour(const Contour& contour, double fermi, double precision,
                     std::optional<double> anchor) {
  const ContourLegs legs(contour, anchor.value_or(fermi), precision);
  const Scalar first_pole = imaginary_unit * pi * boltzmann * contour.temperature;
  const Scalar height = imaginary_unit * legs.height;
  const double bottom = contour.bottom.value();
  Energies energies{{}, {}, fermi};
  const auto add = [&](const std::vector<Node>& nodes, Scalar origin, Scalar scale) {
    for (const auto& [x, weight] : nodes) {
      energies.points.push_back(origin + x * scale);
      energies.weights.push_back(weight * scale);
    }
  };
  add(gauss_legendre(legs.up, 0, 1), bottom, height);
  std::vector<Node> across = gauss_legendre(legs.across, bottom, bottom + legs.length);
  if (anchor && *anchor != fermi) extend(across, bottom + legs.length, fermi - contour.edge());
  add(across, height, 1);
  // When it is hot the Fermi edge begins below the bottom, and the second leg runs backwards.
  for (int k = 0; k < energies.size() && legs.length < 0; ++k)
    energies.weights[k] /=
        1.0 + std::exp((energies.points[k] - fermi) / (boltzmann * contour.temperature));
  add(gauss_fermi(legs.through), fermi + height, contour.edge());
  for (int pole = legs.poles; pole > 0; --pole) add({{2.0 * pole - 1, -2}}, fermi, first_pole);
  return energies;
}

}  // namespace kokkr::detail
