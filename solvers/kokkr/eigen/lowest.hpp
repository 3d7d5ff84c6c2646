// The lowest eigenpairs of a Hermitian operator.
#pragma once

#include <kokkr/eigen/eigen_options.hpp>
#include <kokkr/states/state_space.hpp>

namespace kokkr::detail {

StateDemand eigen_demand(int wanted, EigenMethod method);

struct EigenProblem {
  StateOperator h;
  int wanted;
  /// Of this rank's points, where it is diagonal. It makes the cheaper preconditioner.
  std::optional<std::vector<double>> kinetic = {};
};

struct Lowest {
  EigenReport report;
  States states;  // orthonormal; the last batch may have more than were wanted
};

/// In a space that was made for that demand, and has at least `wanted` points in all.
Lowest find_lowest(StateSpace& space, const EigenProblem& problem, const EigenOptions& options);

}  // namespace kokkr::detail
