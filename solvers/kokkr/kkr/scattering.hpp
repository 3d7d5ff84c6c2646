// Scattering by one sphere. Outside it, the regular solution is R = j - i k t h, and the irregular
// one is H = h.
//
// Kohn and Rostoker, Phys. Rev. 94, 1111 (1954).
#pragma once

#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {

/// The Green function of a channel L at r = r' is single_site + weight G_LL.
struct WaveProducts {
  Scalar single_site;  // -i k R H
  Scalar weight;       // R R

  /// Of all L with one l, given the trace of their G_LL.
  Scalar trace(int l, Scalar structural) const {
    return (2.0 * l + 1) * single_site + weight * structural;
  }
};

/// One l at one energy.
struct Channel {
  Scalar t;                           // -sin(delta) exp(i delta) / k
  Scalar phase_shift;                 // with its real part between -pi/2 and pi/2
  WaveProducts integrals;             // over r, with r^2
  std::vector<WaveProducts> profile;  // at the radii of a density, if asked for
};

struct ScatteringOptions {
  int lmax;
  std::optional<bool> relativistic = {};  // scalar-relativistic; by default around a nucleus
  bool profile = false;
};

/// For each l. A table holds r V(r).
std::vector<Channel> scatter(const Potential& potential, double radius, Scalar energy,
                             const ScatteringOptions& options);

/// The integrals over the shell from `inner` to `outer` around a sphere, where the waves are free.
WaveProducts in_shell(int l, Scalar t, Scalar energy, double inner, double outer);

/// Of one spin, up to l = 3. A state is surely below the energy if it stays so when it must vanish
/// at the sphere's surface, and possibly if it does when just its slope must: Wigner and Seitz'
/// rule for the top and the bottom of a band.
struct StatesBelow {
  int surely = 0, possibly = 0;
};
StatesBelow count_states(const Potential& potential, double radius, double energy,
                         std::optional<bool> relativistic);

/// Just the t of each l.
std::vector<Scalar> t_matrix(const SquareWell& well, double radius, int lmax, Scalar energy);

}  // namespace kokkr::detail
