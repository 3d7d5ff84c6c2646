// What it costs to cut the Dyson equation off at a zone and the reference system at a cluster, and
// the wall that lessens the first.
//
// A hard wall sends the electrons back to the source. An absorbing one lowers the potential by a
// small imaginary amount, which grows towards the rim. In A = 1 + D - S G_ref S, that is the
// diagonal
//   D_nl = i f(r_n / R) h_nl |dt_nl| phase(N_nl / dt_nl),   N = integral R_l^2 r^2 dr,
// where h^2 is the mean over m of the sum of |G_ref|^2 to other sites. D depends on the source, and
// A stays symmetric. dyson_blocks.hpp has f. How the source's block responds to the wall's
// strength, -X^T D X, estimates the error.
#pragma once

#include <kokkr/kkr/scaling.hpp>

namespace kokkr::detail {

/// An unscreened cluster lies in free space, and reflects little.
inline bool absorbs(const GreenOptions& options) {
  return options.wall == Wall::absorbing && !options.screening.is_off();
}

/// D / f of one l.
Scalar wall_term(int l, const Hoppings& hoppings, Scalar dt, const Channel& channel);

/// The estimated error of a density of states, over the change that X^T D X gives it.
inline constexpr double zone_margin = 2;

/// The part of a site's density of states that its cluster may have got wrong, from its `leak` (see
/// Screened) and the t of its barrier. The leak acts like an error in the hopping between sites.
/// Beside Im E, that shifts the states. The factors are fitted to exact lattice sums,
/// so that nine errors in ten are smaller.
double cluster_error(const std::vector<double>& leak, const std::vector<Scalar>& barrier,
                     const std::vector<Channel>& channels, Scalar energy);

/// A guess of the same before any potential is known, from BarrierFit::likely_leak.
double likely_cluster_error(double leak, int lmax, Scalar energy);

/// The same for a mesh, from how far a free wave reaches. That overrates it in a flat band.
double mesh_error(const Structure& structure, const KMesh& mesh, Scalar energy);

}  // namespace kokkr::detail
