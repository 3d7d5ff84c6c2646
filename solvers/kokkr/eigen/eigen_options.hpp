// What an eigensolver is asked for, and what it reports.
#pragma once

#include <functional>
#include <vector>

#include <kokkr/base/method.hpp>

namespace kokkr {

struct EigenOptions {
  EigenMethod method = EigenMethod::davidson;
  /// Bound on |H x - value x|, for states of norm one.
  double tolerance = 1e-7;
  int max_iterations = 500;
  /// Called after each iteration, with the worst residual.
  std::function<void(double residual)> progress;
};

struct EigenReport {
  /// Converged means that all residuals meet the tolerance, and that no lower level showed.
  Outcome outcome = Outcome::iteration_limit;
  std::vector<double> values;     ///< ascending
  std::vector<double> residuals;  ///< recomputed from the states that are returned
  int iterations = 0;
  double applications = 0;  ///< of H, to single states

  bool converged() const { return outcome == Outcome::converged; }
};

}  // namespace kokkr
