// The lowest eigenpairs of a caller's Hermitian operator.
#pragma once

#include <kokkr/eigen/eigen_options.hpp>
#include <kokkr/krylov/solver.hpp>

namespace kokkr {

/// Sets each scalar column of `x` to an eigenvector. `x` must be one source with a block in every
/// row. `h` gets vectors with the same rows, and up to 16 columns.
[[nodiscard]] EigenReport lowest_states(const Kokkos::DefaultExecutionSpace& space,
                                        const Solver<>::Operator& h, BlockVector<>& x,
                                        const EigenOptions& options = {});

}  // namespace kokkr
