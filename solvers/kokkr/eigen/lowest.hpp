// The lowest eigenpairs of a Hermitian operator.
#pragma once

#include <kokkr/eigen/eigen_options.hpp>
#include <kokkr/states/state_space.hpp>

namespace kokkr::detail {

StateDemand eigen_demand(int wanted, EigenMethod method);

struct Lowest {
  EigenReport report;
  States states;  // orthonormal; the last batch may have more than were wanted
};

/// In a space that was made for that demand, and has at least `wanted` points in all.
Lowest find_lowest(StateSpace& space, const StateOperator& h, int wanted,
                   const EigenOptions& options);

}  // namespace kokkr::detail
