// Functions of the radius, given at points.
#pragma once

#include <vector>

namespace kokkr {

/// Cubic between its points, and linear before the first. Potentials are tabulated as r V(r), which
/// is smooth at a nucleus.
struct RadialTable {
  static constexpr int min_points = 4;

  std::vector<double> radii;  // ascending
  std::vector<double> values;

  double operator()(double radius) const;

  /// The same at many radii, each of which lies near the one before.
  std::vector<double> operator()(const std::vector<double>& places) const;
};

namespace detail {

/// `points` radii from `first` to `last`, equally spaced in ln r.
std::vector<double> logarithmic_mesh(double first, double last, int points);

}  // namespace detail
}  // namespace kokkr
