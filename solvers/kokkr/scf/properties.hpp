// What follows from self-consistent potentials. Both functions are collective.
#pragma once

#include <kokkr/green/solver.hpp>
#include <kokkr/problem/scf_results.hpp>

namespace kokkr::detail {

/// Sums over all sites, of which each species is solved once. Nothing if it was stopped.
std::optional<GreenSummary> find_dos(const ScfResults& results, GreenOptions options,
                                     const Energies& energies, Setting setting);

/// Between all atoms up to a distance. With D = t_up - t_down,
///   J_ij = 1 / (4 pi) Im sum w Tr [D_i G_up^ij D_j G_down^ji],
/// times -1 where the two moments are opposed. Nothing if it was stopped.
///
/// Liechtenstein et al., J. Magn. Magn. Mater. 67, 65 (1987), doi:10.1016/0304-8853(87)90721-9.
std::optional<ExchangeCouplings> find_exchange(const ScfResults& results, GreenOptions options,
                                               double temperature, double radius, Setting setting);

/// Throws an InputError unless couplings up to this radius can be found.
void require_exchange(const Structure& structure, int spins, double radius);

}  // namespace kokkr::detail
