#include <algorithm>
#include <cmath>

#include <kokkr/base/require.hpp>
#include <kokkr/krylov/monitor.hpp>
#include <kokkr/krylov/tolerance.hpp>

namespace kokkr::detail {
namespace {

/// A recomputed residual has rounding errors of its own, so it must meet the tolerance with room
/// for them. They are in proportion to the terms of A x, which may be far larger than b.
class Tolerance : public Criterion {
 public:
  explicit Tolerance(double tolerance) : tolerance_(tolerance) {}

  bool pooled() const override { return false; }

  void begin(std::vector<Column>& columns) override {
    for (Column& column : columns) column.goal = tolerance_;
  }

  Mask judge(Engine& engine, std::vector<Column>& columns) override {
    Mask candidates(columns.size());
    for (int c = 0; c < count(columns); ++c) {
      candidates[c] = columns[c].open && columns[c].residual <= tolerance_;
    }
    if (std::find(candidates.begin(), candidates.end(), true) == candidates.end())
      return candidates;

    const std::vector<double> terms = engine.term_sizes(candidates);
    for (int c = 0; c < count(columns); ++c) {
      if (!candidates[c]) continue;
      columns[c].goal = tolerance_ - 3 * engine.epsilon() * terms[c];
      if (columns[c].residual <= columns[c].goal) {
        close(columns[c], Outcome::converged);
      } else if (!(columns[c].goal > 0)) {
        close(columns[c], Outcome::stagnation);
      }
    }
    return candidates;
  }

 private:
  double tolerance_;
};

}  // namespace

SolveReport solve_to_tolerance(Engine& engine, const SolveOptions& options) {
  Tolerance criterion(options.tolerance);
  return converge(engine, options, criterion);
}

SolveReport check_and_solve(Engine& engine, SolveOptions options) {
  require(options.tolerance > 0 && std::isfinite(options.tolerance),
          "the tolerance is {}; it must be positive", options.tolerance);
  require(options.max_iterations >= 0, "the iteration limit is {}; it cannot be negative",
          options.max_iterations);
  if (options.method == Method::tfqmr) return solve_to_tolerance(engine, options);

  // NaN passes, to be reported as an outcome like any other NaN.
  const double asymmetry = engine.asymmetry();
  const bool unsymmetric = asymmetry > std::pow(engine.epsilon(), 0.75);
  require(!unsymmetric || options.method != Method::sqmr,
          "sqmr needs A = A^T, but they differ by about {:.1e} of A; use tfqmr", asymmetry);
  options.method = unsymmetric ? Method::tfqmr : Method::sqmr;

  SolveReport report = solve_to_tolerance(engine, options);
  for (int source = 0; source < count(report.applications); ++source) {
    report.applications[source] += 2;
    report.flops += 2 * engine.flops()[source];
  }
  return report;
}

}  // namespace kokkr::detail
