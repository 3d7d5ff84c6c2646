// Residual minimisation by direct inversion in the iterative subspace. Each state goes by itself to
// the level that is nearest, so it needs a good start, and a check that none was skipped.
#pragma once

#include <kokkr/eigen/ritz_states.hpp>

namespace kokkr::detail {

inline constexpr int diis_steps = 3;
inline constexpr int diis_work = RitzStates::own_work + 2 * (diis_steps + 1) + 2;

/// Improves the open batches, and then rotates all states.
void rmm_diis_sweep(RitzStates& ritz, double tolerance);

}  // namespace kokkr::detail
