// Scales each orbital of the Dyson equation. That costs an iteration nothing, and in a d band saves
// up to half of them.
//
// The factor is a guess of the diagonal of A^-1: that of an endless chain of such orbitals,
//   1 / P = a - h^2 P,   a = 1 - dt G_ref,own,
// where |h| is the size of all its couplings, and h has the phase of a Hamiltonian's. Of the two
// roots, it is the one whose waves go out. Far from the real axis a smaller power of it does
// better.
#pragma once

#include <kokkr/kkr/scattering.hpp>
#include <kokkr/problem/green_options.hpp>

namespace kokkr::detail {

/// Else only the corrected block counts. A promised residual is that of the unscaled equation.
inline bool promises_residual(const GreenOptions& options) {
  return options.tolerance || options.off_diagonal_sites > 0;
}

/// What the scaling and the wall need of a site's column of G_ref.
class Hoppings {
 public:
  Hoppings() = default;
  /// The column is [site][L][L'], and starts with the site's own block.
  Hoppings(int lmax, const std::vector<Scalar>& green);

  /// The sum of |G_ref|^2 from one orbital of l to all those of `other_l` on other sites.
  double squared(int l, int other_l) const { return squares_[l * own_.size() + other_l]; }
  /// The mean on the diagonal of the site's own block.
  Scalar own(int l) const { return own_[l]; }

 private:
  std::vector<double> squares_;
  std::vector<Scalar> own_;
};

/// A term on A's diagonal that is a positive multiple of this absorbs.
Scalar absorbing_phase(Scalar dt, const Channel& channel);

/// P of one l. There is a dt for each.
Scalar orbital_scale(int l, const Hoppings& hoppings, const std::vector<Scalar>& dt,
                     const Channel& channel, Scalar energy);

}  // namespace kokkr::detail
