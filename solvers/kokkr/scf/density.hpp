// The electrons of one iteration: the valence from the contour, the core, and the shift of the
// Fermi level that makes the cell neutral.
#pragma once

#include <kokkr/scf/window.hpp>

namespace kokkr::detail {

/// The electrons of one l and spin at the Fermi level.
struct FermiStates {
  Radial shape;     // of one electron
  double states;    // per Ry
  double softness;  // how many move if their potential does, per Ry: also those from other bands
};

struct SphereDensity {
  std::vector<Radial> u;                           // 4 pi r^2 n, for each spin
  std::vector<double> charges;                     // [spin][l], of the valence
  std::vector<std::vector<FermiStates>> at_fermi;  // [spin][l]
  double level_sum = 0;                            // of the core, and the band energy
};

struct CellDensity {
  std::vector<SphereDensity> own;
  double excess = 0;  // of the contour's electrons in the cell, which `own` no longer has
  double shift = 0;   // by which the Fermi level is too high
  double heat = 0;    // the temperature times the electrons' entropy
  GreenSummary summary;
};

/// The contour ends with its `poles`. Collective.
CellDensity find_density(const Cell& cell, const SpinFields& fields, const Potentials& potentials,
                         const ValenceWindow& window, const Energies& contour, int poles,
                         const RecordStore& store);

}  // namespace kokkr::detail
