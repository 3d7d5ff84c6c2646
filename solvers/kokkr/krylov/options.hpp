// What a solve is asked for, and what it reports.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <kokkr/base/method.hpp>

namespace kokkr {

struct Progress {
  int iterations;   ///< of the column that has done most
  double estimate;  ///< the recurrence's largest relative residual; not a true residual
  std::optional<double> residual = {};  ///< the largest true one, if it has just been computed
};

struct SolveOptions {
  Method method = Method::tfqmr;
  /// Bound on |b - A x| / |b|, for each scalar column on its own zone.
  double tolerance = 1e-9;
  int max_iterations = 10000;
  /// Start from the values in X, not from zero.
  bool use_guess = false;
  /// Called now and then while iterating.
  std::function<void(const Progress&)> progress;
};

struct ColumnReport {
  Outcome outcome = Outcome::iteration_limit;
  int iterations = 0;
  double residual = 1;  ///< relative, and recomputed from the X that is returned
};

struct SolveReport {
  Method method = Method::tfqmr;
  std::vector<ColumnReport> columns;  ///< index: source * block_columns + column of the block
  std::vector<int> applications;      ///< of A, for each source, checks included
  double flops = 0;                   ///< of those applications; zero for a matrix-free A

  bool converged() const { return worst().outcome == Outcome::converged; }

  /// The worst outcome, most iterations and largest residual of all columns, or of one source's.
  ColumnReport worst() const;
  ColumnReport worst(int source) const;
};

}  // namespace kokkr
