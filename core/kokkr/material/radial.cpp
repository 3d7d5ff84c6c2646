#include <algorithm>
#include <array>
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/radial.hpp>

namespace kokkr {
namespace {

/// In Newton's form, for the radii just below the point `above`.
class Cubic {
 public:
  Cubic(const RadialTable& table, int above) : degree_(above == 0 ? 1 : 3) {
    const int first =
        std::clamp(above - 2, 0, detail::count(table.radii) - RadialTable::min_points);
    std::copy_n(&table.radii[first], r_.size(), r_.begin());
    std::copy_n(&table.values[first], r_.size(), differences_.begin());
    for (int order = 1; order <= 3; ++order) {
      for (int i = 3; i >= order; --i)
        differences_[i] = (differences_[i] - differences_[i - 1]) / (r_[i] - r_[i - order]);
    }
  }

  double operator()(double radius) const {
    double sum = 0;
    for (int i = degree_; i >= 0; --i) sum = sum * (radius - r_[i]) + differences_[i];
    return sum;
  }

 private:
  int degree_;
  std::array<double, RadialTable::min_points> r_{}, differences_{};
};

int point_above(const RadialTable& table, double radius) {
  return static_cast<int>(std::upper_bound(table.radii.begin(), table.radii.end(), radius) -
                          table.radii.begin());
}

}  // namespace

double RadialTable::operator()(double radius) const {
  return Cubic(*this, point_above(*this, radius))(radius);
}

std::vector<double> RadialTable::operator()(const std::vector<double>& places) const {
  std::vector<double> results(places.size());
  int above = places.empty() ? 0 : point_above(*this, places[0]);
  for (int k = 0; k < detail::count(places);) {
    while (above < detail::count(radii) && radii[above] <= places[k]) ++above;
    while (above > 0 && places[k] < radii[above - 1]) --above;
    const Cubic cubic(*this, above);
    const double first = above > 0 ? radii[above - 1] : -HUGE_VAL;
    const double end = above < detail::count(radii) ? radii[above] : HUGE_VAL;
    do {
      results[k] = cubic(places[k]);
    } while (++k < detail::count(places) && first <= places[k] && places[k] < end);
  }
  return results;
}

std::vector<double> detail::logarithmic_mesh(double first, double last, int points) {
  const double step = std::log(last / first) / (points - 1);
  std::vector<double> radii(points);
  for (int i = 0; i < points; ++i) radii[i] = last * std::exp((i - (points - 1)) * step);
  return radii;
}

}  // namespace kokkr
