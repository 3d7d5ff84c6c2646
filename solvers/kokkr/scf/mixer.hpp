// Anderson's mixing of the potentials and the Fermi level together. Of all combinations of the
// last trials it takes the one with the least residual, and steps on from there as the dielectric
// model says.
//
// Anderson, J. ACM 12, 547 (1965), doi:10.1145/321296.321305.
#pragma once

#include <deque>

#include <kokkr/scf/output_potential.hpp>

namespace kokkr::detail {

struct Mixer {
  /// Collective.
  Trial next(const Cell& cell, const CellDensity& density, const Trial& input,
             const OutputPotential& output);

  /// The next residual will be of a slightly different problem, so its difference to the last one
  /// means nothing.
  void skip() { last.clear(); }

  // Each entry is an input and its residual, or the difference of two such.
  struct Entry {
    Trial input, residual;
  };
  std::deque<Entry> differences;
  std::vector<Entry> last;  // one or none

  double reach = 0.15;  // of the Fermi level in one step, in Ry
  double last_shift = 0;
};

}  // namespace kokkr::detail
