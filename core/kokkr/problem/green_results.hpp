// What a GreenPlan gives. The arrays are the datasets of docs/output.md, with the last index
// fastest. On several ranks, each holds the results of its own sources.
#pragma once

#include <numeric>

#include <kokkr/problem/energies.hpp>

namespace kokkr {

/// Densities are given at this many radii, from this part of the sphere's to the whole, evenly in
/// ln r.
inline constexpr int density_radii = 257;
inline constexpr double innermost_radius = 1e-5;

/// Indexed [spin][energy][source], and then as noted.
struct EnergyResults {
  std::vector<std::complex<double>> green;         ///< [L][L'], the structural block, if kept
  std::vector<std::complex<double>> off_diagonal;  ///< [neighbour][L][L']
  std::vector<double> dos;  ///< [l], states per Ry; of both spins if there is one
  std::vector<double>
      dos_error;  ///< an estimate, for the sum over l, of what zone, mesh and cluster cause
  std::vector<double> residual, error_estimate;
  std::vector<int> applications;
  std::vector<Outcome> status;
  std::vector<std::complex<double>> phase_shifts;  ///< [spin][energy][species][l]
};

struct SiteResults {
  /// What the indices "source" and "species" stand for: places in GreenOptions::sources and in
  /// Potentials::species, ascending. A lone process has them all.
  std::vector<int> sources, species;
  std::vector<int> zone_sites;               ///< [source]
  std::vector<Image> neighbours;             ///< [source][neighbour], of the off-diagonal blocks
  std::vector<std::vector<double>> charges;  ///< for each spin [source][l], of a contour
  std::vector<std::vector<double>> density;  ///< for each spin [source][radius], of a contour
  std::vector<double> band_energies = {};    ///< [source], of a contour's electrons in the sphere
};

struct GreenResults : EnergyResults, SiteResults {
  Energies energies;  ///< of a contour, those at the Fermi level that was found
  int spins = 1, lmax = 0;
  // These three are the same on all ranks.
  /// Every block has, and meets the precision where that binds. So has any search for the Fermi
  /// level.
  bool converged = false;
  double electrons = 0;            ///< of a contour, for all sources
  double interstitial_charge = 0;  ///< those of them that lie between the spheres

  /// States per Ry in a source's sphere, of all l and both spins.
  double total_dos(int energy, int source) const {
    double total = 0;
    for (int spin = 0; spin < spins; ++spin)
      total += sum_over_l(dos, (spin * energies.size() + energy) * sources.size() + source);
    return total;
  }

  /// The electrons of a contour in a source's sphere.
  double charge(int source) const {
    double total = 0;
    for (int spin = 0; spin < spins; ++spin) total += sum_over_l(charges.at(spin), source);
    return total;
  }

 private:
  double sum_over_l(const std::vector<double>& values, std::size_t row) const {
    const double* first = &values.at(row * (lmax + 1));
    return std::accumulate(first, first + lmax + 1, 0.0);
  }
};

}  // namespace kokkr
