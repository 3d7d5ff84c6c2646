// Green functions, densities of states and charges, by the screened KKR method.
#pragma once

#include <kokkr/green/setting.hpp>

namespace kokkr::detail {

/// Gives overlapping atoms their potentials, and a contour its energies.
void complete_problem(GreenProblem& problem, const ForEach& for_each);

enum class Ending { finished, stopped, no_fermi_level };

/// Fills the ranks' stores, going on from what they hold. In a search for the Fermi level it moves
/// the problem's contour. Collective.
Ending solve_green(GreenProblem& problem, const Setting& setting, RecordStore& store,
                   Effort& effort);

}  // namespace kokkr::detail
