// Whether a basis is fine enough for the states that were found in it.
#pragma once

#include <kokkr/eigen/lowest.hpp>

namespace kokkr::detail {

/// A rough estimate of the largest error of a level, over its height above the potential's minimum.
/// Collective.
double resolution_error(const HamiltonianProblem& problem, const Vector3& k, const Basis& basis,
                        const Lowest& lowest, StateSpace& space, Hamiltonian& hamiltonian,
                        const StateSetting& setting);

}  // namespace kokkr::detail
