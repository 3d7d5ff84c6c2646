// The radial equation on a mesh that is even in x = ln r, by classical Runge-Kutta steps:
//   R' = M F,   F' = -F + (l (l + 1) / M + r^2 (V - E)) R,   M = 1 + (E - V) / c^2.
// This is the scalar-relativistic equation, and with 1 / c = 0 Schroedinger's.
#pragma once

#include <vector>

#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {

/// A radial function at one radius.
struct Wave {
  Scalar value, slope;  // d / d ln r

  Wave plus(double step, const Wave& rate) const {
    return {value + step * rate.value, slope + step * rate.slope};
  }
};

class RadialEquation {
 public:
  /// The table holds r V(r).
  RadialEquation(const RadialTable& table, double radius, Scalar energy, double inverse_c);

  struct Solution {
    Wave surface;  // the regular solution there, of any normalisation
    /// Of the regular solution with the irregular one, and with itself. Small components included.
    WaveProducts integrals;
    std::vector<WaveProducts> profile;
  };

  /// `irregular` is that solution at the surface.
  Solution solve(int l, Wave irregular) const;

 private:
  // In these, a wave's slope is F.
  std::vector<Wave> outwards(int l) const;
  Wave advance(const Wave& wave, int l, int from, int direction) const;

  int steps_;
  std::vector<double> r_;  // at each half step
  double step_, inverse_c_;
  std::vector<Scalar> excess_;  // r^2 (V - E)
  std::vector<Scalar> mass_, inverse_mass_;
};

}  // namespace kokkr::detail
