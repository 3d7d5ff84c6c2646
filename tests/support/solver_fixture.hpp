// Runs a test for each method on each tile.
#pragma once

#include <tuple>

#include <gtest/gtest.h>

#include "support/device.hpp"

namespace kokkr::test {

class SolverFixture : public testing::TestWithParam<std::tuple<Method, Target>> {
 public:
  static auto all() {
    return testing::Combine(testing::Values(Method::tfqmr, Method::sqmr),
                            testing::ValuesIn(all_targets()));
  }
  static std::string label(const testing::TestParamInfo<ParamType>& info) {
    return std::string(name(std::get<0>(info.param))) + "_" + name(std::get<1>(info.param));
  }

 protected:
  static Method method() { return std::get<0>(GetParam()); }
  static const Target& target() { return std::get<1>(GetParam()); }

  /// Of the most general kind that the method takes.
  static System suitable_system(unsigned seed, const Sizes& sizes = {}) {
    return random_system(seed, sizes, method() == Method::sqmr);
  }

  /// Solves, and holds every column that is called converged to an independent residual.
  static Solution run(const System& system, SolveOptions options = to_tolerance(1e-10)) {
    options.method = method();
    Solution solution = solve(system, options, target());
    const std::vector<double> residuals = plain_residuals(system, solution.x);
    for (int c = 0; c < count(residuals); ++c) {
      const bool converged = solution.report.columns[c].outcome == Outcome::converged;
      EXPECT_TRUE(!converged || residuals[c] <= options.tolerance)
          << "column " << c << " has " << residuals[c];
    }
    return solution;
  }

  static Values converged(const System& system, const SolveOptions& options = to_tolerance(1e-10)) {
    const Solution solution = run(system, options);
    EXPECT_TRUE(solution.report.converged()) << name(solution.report.worst().outcome);
    return solution.x;
  }
};

}  // namespace kokkr::test
