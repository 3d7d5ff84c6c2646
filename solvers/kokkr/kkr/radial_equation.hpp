// The radial equation on a mesh that is even in x = ln r, by classical Runge-Kutta steps:
//   R' = M F,   F' = -F + (l (l + 1) / M + r^2 (V - E)) R,   M = 1 + (E - V) / c^2.
// This is the scalar-relativistic equation, and with 1 / c = 0 Schroedinger's.
//
// Koelling and Harmon, J. Phys. C 10, 3107 (1977), doi:10.1088/0022-3719/10/16/019.
#pragma once

#include <kokkr/base/complex.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {

/// A radial function at one radius.
struct Wave {
  Scalar value, slope;  // d / d ln r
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

  /// For each l from 0, given the irregular solutions at the surface.
  std::vector<Solution> solve(const std::vector<Wave>& irregular, bool with_profile) const;

  /// At each step, with F as the slope.
  std::vector<Wave> regular(int l) const;

 private:
  /// A step must wait for the one before, so several l take theirs together.
  struct Waves;

  Waves advance(const Waves& waves, int first_l, int from, int direction) const;
  std::vector<Waves> outwards(int first_l) const;
  void inwards(int first_l, Waves irregular, std::vector<Solution>& solutions) const;

  int steps_;
  std::vector<double> r_;  // at each half step
  double step_, inverse_c_;
  std::vector<Complex<double>> excess_;  // r^2 (V - E)
  std::vector<Complex<double>> mass_, inverse_mass_;
};

}  // namespace kokkr::detail
