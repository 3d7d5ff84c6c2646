// Site-diagonal Green functions and densities of states, by the screened KKR method.
#pragma once

#include <functional>

#include <kokkr/base/phases.hpp>
#include <kokkr/kkr/machine.hpp>
#include <kokkr/material/green_problem.hpp>

namespace kokkr::detail {

/// `progress` gets the share of the work that is done, from 0 to 1.
GreenResult solve_green(const GreenProblem& problem, const Machine& machine, Phases& phases,
                        const std::function<void(double)>& progress = {});

}  // namespace kokkr::detail
