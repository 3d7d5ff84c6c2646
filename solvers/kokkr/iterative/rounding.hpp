// Where the recurrences run in single precision.
#pragma once

#include <algorithm>

#include <kokkr/kkr/truncation.hpp>
#include <kokkr/problem/green_problem.hpp>

namespace kokkr::detail {

/// It serves symmetric QMR where only the corrected block counts.
inline bool may_round(const GreenOptions& options) {
  return options.method != Method::tfqmr && !promises_residual(options);
}

/// Whether the rounded recurrences leave out A's faint blocks, of which a small cluster has none.
/// Between hard walls a solve must resolve single levels, and each restart would forget them.
inline bool may_thin(const GreenOptions& options) {
  constexpr int least_cluster = 40;
  return absorbs(options) && !options.sums_k_points() &&
         options.screening.cluster_sites >= least_cluster;
}

/// Nearer to the real axis, or for more digits, the iterations that it adds cost more than it
/// saves. All energies count, so that the answer is the same for every batch.
inline bool rounding_pays(const std::vector<Scalar>& energies, double accuracy) {
  constexpr double least_broadening = 0.005;  // Ry
  constexpr double best_accuracy = 1e-9;
  return accuracy >= best_accuracy &&
         std::all_of(energies.begin(), energies.end(),
                     [](Scalar energy) { return energy.imag() >= least_broadening; });
}

}  // namespace kokkr::detail
