// The potentials of the first iteration.
#pragma once

#include <kokkr/problem/scf_results.hpp>
#include <kokkr/scf/output_potential.hpp>

namespace kokkr::detail {

struct FirstTrial {
  Trial trial;
  bool has_fermi_level;
};

/// From the given species' own potentials or overlapping atoms, split by their moments. A site
/// takes that of an `earlier` result instead, if that has the same element at about the same place
/// of the same cell, or of one that this cell repeats. Collective.
FirstTrial first_trial(const Cell& cell, const Structure& structure, Potentials given,
                       const ScfResults* earlier);

}  // namespace kokkr::detail
