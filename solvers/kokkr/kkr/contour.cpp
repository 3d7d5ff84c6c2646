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
  static const std::vector<Node> measure = fermi_measure();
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

void add(Energies& energies, const std::vector<Node>& nodes, Scalar origin, Scalar scale) {
  for (const auto& [x, weight] : nodes) {
    energies.points.push_back(origin + x * scale);
    energies.weights.push_back(weight * scale);
  }
}

double height_above(const Contour& contour, int poles) {
  return poles * (2 * pi * boltzmann * contour.temperature);
}

/// Goes on from the start of the Fermi edge, to which `energies` have come.
Energies through_the_edge(Energies energies, const Contour& contour, int through, int poles) {
  const double fermi = energies.fermi;
  const double heat = boltzmann * contour.temperature;
  // When it is hot the edge begins below the bottom, and the way there has run backwards.
  for (int k = 0; k < energies.size() && fermi - contour.edge() < contour.bottom.value(); ++k)
    energies.weights[k] /= 1.0 + std::exp((energies.points[k] - fermi) / heat);
  add(energies, gauss_fermi(through), {fermi, height_above(contour, poles)}, contour.edge());
  for (int pole = poles; pole > 0; --pole)
    add(energies, {{2.0 * pole - 1, -2}}, fermi,
        imaginary_unit * pi * boltzmann * contour.temperature);
  return energies;
}

/// The part of a circle that rises from the bottom to the start of the Fermi edge. As a function of
/// u, the integrand is smooth within pi / 2 of the path: the states lie just that far away.
class Arc {
 public:
  Arc(const Contour& contour, double fermi, int poles) : bottom_(contour.bottom.value()) {
    const Scalar chord(fermi - contour.edge() - bottom_, height_above(contour, poles));
    curvature_ = chord.real() / std::norm(chord);
    end = std::asinh(std::norm(chord) / chord.imag() / clearance);
  }

  Scalar at(double u) const { return bottom_ + rise(u) / bend(u); }
  Scalar slope(double u) const {
    return imaginary_unit * clearance * std::cosh(u) / (bend(u) * bend(u));
  }

  double end;  // of u, which starts at 0

 private:
  /// In Ry, between the bottom and the nearest states, unless their gap is very narrow.
  static constexpr double clearance = 0.1;

  static Scalar rise(double u) { return imaginary_unit * clearance * std::sinh(u); }
  Scalar bend(double u) const { return 1.0 + curvature_ * rise(u); }

  double bottom_, curvature_;
};

double digits_for(double precision) { return std::log(1000 / precision); }

}  // namespace

// Gauss' rule gains the factor exp(-4 height / length) with each point.
ContourLegs::ContourLegs(const Contour& contour, double anchor, double precision) {
  constexpr double wanted_height = 0.15;
  const auto given_or = [](int given, double least, double wanted, double most) {
    return given > 0 ? given : static_cast<int>(std::ceil(std::clamp(wanted, least, most)));
  };
  const double digits = digits_for(precision);
  poles = given_or(contour.poles, 5, wanted_height / height_above(contour, 1), 60);
  height = height_above(contour, poles);
  length = anchor - contour.edge() - contour.bottom.value();
  up = given_or(contour.points[0], 5, digits * std::sqrt(height), 1000);
  across = given_or(contour.points[1], 4, 2 + digits * length / (4 * height), 1000);
  through = given_or(contour.points[2], 3, digits * 1.8 / poles, 16);
}

Energies lay_contour(const Contour& contour, double fermi, double precision,
                     std::optional<double> anchor) {
  const ContourLegs legs(contour, anchor.value_or(fermi), precision);
  const Scalar height = imaginary_unit * legs.height;
  const double bottom = contour.bottom.value();
  Energies energies{{}, {}, fermi};
  add(energies, gauss_legendre(legs.up, 0, 1), bottom, height);
  std::vector<Node> across = gauss_legendre(legs.across, bottom, bottom + legs.length);
  if (anchor && *anchor != fermi) extend(across, bottom + legs.length, fermi - contour.edge());
  add(energies, across, height, 1);
  return through_the_edge(std::move(energies), contour, legs.through, legs.poles);
}

ArcContour ArcContour::sized(const Contour& contour, double fermi, double precision) {
  const ContourLegs legs(contour, fermi, precision);
  const double gain_of_a_point = 4 * std::asinh(pi / 2 / Arc(contour, fermi, legs.poles).end);
  return {static_cast<int>(std::ceil(digits_for(precision) / gain_of_a_point)), legs.through,
          legs.poles};
}

// The mirror image of the arc would give the complex conjugate. So it takes half of Gauss' rule
// for both, and only the imaginary part of a sum is right.
Energies ArcContour::lay(const Contour& contour, double fermi) const {
  const Arc path(contour, fermi, poles);
  Energies energies{{}, {}, fermi};
  for (const auto& [u, weight] : gauss_legendre(2 * arc, -path.end, path.end)) {
    if (u < 0) continue;
    energies.points.push_back(path.at(u));
    energies.weights.push_back(weight * path.slope(u));
  }
  return through_the_edge(std::move(energies), contour, through, poles);
}

}  // namespace kokkr::detail
