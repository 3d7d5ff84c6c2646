// What a self-consistent calculation gives. Energies are in Rydberg, and count from the muffin-tin
// zero.
#pragma once

#include <numeric>

#include <kokkr/problem/potentials.hpp>

namespace kokkr {

struct ScfIteration {
  double energy, residual, fermi, moment;  ///< the first and the last are of the cell
  double seconds;
};

/// The same on all ranks, but for the potentials.
struct ScfResults {
  enum class Ending { converged, iteration_limit, imprecise, solver_failed };

  Ending ending = Ending::iteration_limit;
  double total_energy = 0;  ///< of the cell, at the electrons' temperature
  double free_energy = 0;   ///< that, less the temperature times their entropy
  double fermi_energy = 0;
  double charge_error = 0;  ///< the largest estimate of what zone, mesh and cluster cause on a site
  double bottom = 0;        ///< of the contour
  int lmax = 0;
  std::vector<ScfIteration> history;

  /// With its empty spheres. Equivalent sites have one species, and no others do.
  Structure structure;
  /// Those in which the last iteration was solved. Each species has them on one rank at least.
  Potentials potentials;
  std::vector<std::array<int, 4>> core_shells;  ///< for each species and l

  std::vector<double> electrons;             ///< [site], core included
  std::vector<std::vector<double>> charges;  ///< for each spin [site][l], of the valence

  bool converged() const { return ending == Ending::converged; }

  /// In Bohr magnetons.
  double moment(int site) const {
    const auto of = [&](const std::vector<double>& spin) {
      const double* first = &spin.at(std::size_t{1} * site * (lmax + 1));
      return std::accumulate(first, first + lmax + 1, 0.0);
    };
    return of(charges.back()) - of(charges.front());
  }
};

/// For H = -sum over i != j of J_ij e_i . e_j, in which each pair counts twice.
struct ExchangeCouplings {
  struct Pair {
    int site;
    Image other;
    double distance, j;
  };
  std::vector<Pair> pairs;       ///< by site and distance; the same on all ranks
  double curie_temperature = 0;  ///< in K and in mean field, of the order that was computed
  bool converged = true;         ///< all linear solves have
};

}  // namespace kokkr
