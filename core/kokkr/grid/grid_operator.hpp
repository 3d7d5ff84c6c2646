// The Hamiltonian on a grid, for batches of states.
#pragma once

#include <kokkr/grid/domain.hpp>
#include <kokkr/states/state_space.hpp>

namespace kokkr::detail {

/// Away from Gamma the layout must be complex. It keeps a reference to the setting's ranks alone.
/// Collective.
StateOperator grid_operator(const HamiltonianProblem& problem, const Domain& domain,
                            const Vector3& k, const StateLayout& layout,
                            const StateSetting& setting);

}  // namespace kokkr::detail
