// The integral over the occupied states at a finite temperature,
//   N = -1/pi Im integral f(E) Tr G(E) dE = -1/pi Im sum w Tr G(E),
// on a path that keeps away from the real axis. It passes above some poles of the Fermi function f,
// at E_F + i (2n - 1) pi k T, whose residues -2 pi i k T join the sum.
//
// Wildberger et al., Phys. Rev. B 52, 11502 (1995).
#pragma once

#include <kokkr/problem/energies.hpp>

namespace kokkr::detail {

/// Upwards, across, through the Fermi edge, and then the poles from the highest down. Where the
/// contour leaves the numbers of points open, they keep its error well below the `precision`.
///
/// With an `anchor`, the first two legs have the points of that Fermi level. Their weights then
/// integrate the polynomial through those points to the new end.
Energies lay_contour(const Contour& contour, double fermi, double precision,
                     std::optional<double> anchor = {});

/// Those of the first trial, or like them if the bottom is not yet known.
inline Energies first_energies(Contour contour, const GreenOptions& options) {
  const double fermi = contour.first_fermi();
  contour.bottom = contour.bottom.value_or(std::min(-0.4, fermi - contour.edge() - 0.1));
  return lay_contour(contour, fermi, options.wanted_precision());
}

struct ContourLegs {
  ContourLegs(const Contour& contour, double anchor, double precision);

  int up, across, through, poles;
  double height, length;  // in Ry, of the first two

  /// How far the Fermi level may lie from the anchor.
  double slack() const { return std::min(0.005, 4 * length / (across * across)); }
};

/// The same integral with one arc in place of the first two legs. That takes less than half their
/// points, and most lie far from the real axis. But all of them move with the Fermi level.
struct ArcContour {
  int arc = 0, through = 0, poles = 0;  // the numbers of points

  /// Those that suit a contour with its bottom in a gap.
  static ArcContour sized(const Contour& contour, double fermi, double precision);

  Energies lay(const Contour& contour, double fermi) const;
};

}  // namespace kokkr::detail
