// Solves to a guaranteed relative residual.
#pragma once

#include <kokkr/krylov/engine.hpp>

namespace kokkr::detail {

/// For a method that is not automatic, and is known to suit A.
SolveReport solve_to_tolerance(Engine& engine, const SolveOptions& options);

/// The same for any options: checks them, and tests A for symmetry where that matters.
SolveReport check_and_solve(Engine& engine, SolveOptions options);

}  // namespace kokkr::detail
