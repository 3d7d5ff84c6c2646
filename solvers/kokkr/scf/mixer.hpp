// Anderson's mixing of the potentials and the Fermi level together. Of all combinations of the
// last trials it takes the one from which the dielectric model would step least, and takes that
// step.
//
// Anderson, J. ACM 12, 547 (1965), doi:10.1145/321296.321305.
#pragma once

#include <deque>

#include <kokkr/scf/output_potential.hpp>

namespace kokkr::detail {

struct Mixer {
  /// Collective.
  Trial next(const Cell& cell, const CellDensity& density, const Trial& input,
             const Trial& residual);

  /// The next residual will be of a slightly different problem, so its difference to the last one
  /// means nothing.
  void skip() { last.clear(); }

  // Each entry is an input and the model's step from it, or the difference of two such.
  struct Entry {
    Trial input, step;
  };
  std::deque<Entry> differences;
  std::vector<Entry> last;  // one or none

  double reach = 0.15;  // of the Fermi level in one step, in Ry
  double last_shift = 0;
  /// In Ry: how far the last input seems to be from the solution. In a long cell the residual is
  /// far larger.
  double distance = HUGE_VAL;
};

}  // namespace kokkr::detail
