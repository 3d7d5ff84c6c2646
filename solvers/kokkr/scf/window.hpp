// Which states are core, and where the contour runs. Wigner and Seitz' rule brackets each band from
// its sphere alone, so no Green function is needed.
#pragma once

#include <kokkr/material/elements.hpp>
#include <kokkr/scf/cell.hpp>

namespace kokkr::detail {

struct ValenceWindow {
  /// With the cores that chemists count, and no bottom yet.
  ValenceWindow();

  /// Makes a core shell valence if it comes close to the valence bands, and moves the bottom if it
  /// is no longer well within the gap. Says if it has done either. Collective.
  bool adapt(const Cell& cell, const SpinFields& potentials);

  std::array<CoreShells, max_atomic_number + 1> cores{};  // for each element
  double bottom = HUGE_VAL;
};

/// As if each band filled its bracket evenly. Collective.
double guess_fermi_level(const Cell& cell, const SpinFields& potentials,
                         const ValenceWindow& window);

}  // namespace kokkr::detail
