// The functions of which a spherical wave is made.
//
// The harmonics are real, without the Condon-Shortley phase, indexed by L = l l + l + m, so that
// L = 1, 2, 3 are y, z, x.
#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include <kokkr/base/compiler.hpp>
#include <kokkr/base/numbers.hpp>
#include <kokkr/math/vector3.hpp>

namespace kokkr::detail {

/// The l of an index L.
KOKKR_ANYWHERE int degree(int index) { return static_cast<int>(std::sqrt(index + 0.5)); }

/// Appends the value of each l once for each m.
inline void append_orbitals(const std::vector<Scalar>& by_l, std::vector<Scalar>& orbitals) {
  for (int l = 0; l < count(by_l); ++l) orbitals.insert(orbitals.end(), 2 * l + 1, by_l[l]);
}

std::vector<double> real_harmonics(int lmax, const Vector3& direction);

/// r^l Y_L, which is a polynomial, for many vectors.
class SolidHarmonics {
 public:
  /// Of one step of the recurrences, by m and then l.
  struct Factors {
    double sectoral, rise, fall;
  };

  explicit SolidHarmonics(int lmax);

  int size() const { return (lmax_ + 1) * (lmax_ + 1); }
  void operator()(const Vector3& r, double* values) const;

  /// The same for a kernel, which brings a copy of the factors.
  const std::vector<Factors>& factors() const { return factors_; }
  KOKKR_ANYWHERE static void evaluate(int lmax, const Factors* step, const Vector3& r,
                                      double* values) {
    const double squared = dot(r, r);
    double re = 1;  // of the normalised (x + i y)^m
    double im = 0;
    for (int m = 0; m <= lmax; ++m) {
      re *= step->sectoral;
      im *= step->sectoral;
      double lower = 0;
      double polar = 1;
      for (int l = m; l <= lmax; ++l, ++step) {
        values[l * l + l - m] = polar * im;
        values[l * l + l + m] = polar * re;  // last, for m = 0
        const double higher = (r.z * polar - step->fall * squared * lower) * step->rise;
        lower = polar;
        polar = higher;
      }
      const double next_re = re * r.x - im * r.y;
      im = re * r.y + im * r.x;
      re = next_re;
    }
  }

 private:
  int lmax_;
  std::vector<Factors> factors_;
};

/// D as [L][L'], with Y_L(turn(r)) = sum D_LL' Y_L'(r), for a rotation or a reflection.
std::vector<double> rotation_of_harmonics(int lmax, const std::function<Vector3(Vector3)>& turn);

/// The integral of three harmonics over the sphere.
struct Gaunt {
  int first, second, third;
  double value;
};

/// All that are not zero, with the first two degrees up to lmax.
std::vector<Gaunt> gaunt_coefficients(int lmax);

// Spherical Bessel functions of a complex argument z != 0 with Im z >= 0, for l = 0 to lmax.

/// The square root of an energy on the physical sheet, Im k >= 0.
inline Scalar wave_number(Scalar energy) {
  return std::sqrt(Scalar(energy.real(), std::abs(energy.imag())));
}

std::vector<Scalar> bessel(int lmax, Scalar z);

/// The outgoing wave h = j + i y.
std::vector<Scalar> hankel(int lmax, Scalar z);

}  // namespace kokkr::detail
