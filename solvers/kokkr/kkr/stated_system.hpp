// A Dyson equation written out block by block, for other solvers and for a closer look.
#pragma once

#include <kokkr/block/host_system.hpp>
#include <kokkr/kkr/machine.hpp>

namespace kokkr::detail {

/// A source's Green block is C + B^T X.
struct StatedSystem {
  HostSystem system;
  std::vector<Scalar> constants;  // C, as [source][row][column]
};

/// Of all sources, at the first energy.
StatedSystem state_system(const GreenProblem& problem, const Machine& machine);

}  // namespace kokkr::detail
