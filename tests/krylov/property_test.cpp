// Seeded random shapes against a dense solve, in both precisions.
#include <utility>

#include <gmock/gmock.h>

#include <kokkr/device/host_solver.hpp>
#include <kokkr/krylov/dense_check.hpp>

#include "support/errors.hpp"
#include "support/solver_fixture.hpp"
#include "support/systems.hpp"

namespace kokkr::test {
namespace {

/// With the values that single precision will see.
System rounded(System system) {
  for (Blocks* blocks : {&system.a, &system.b, &system.x}) {
    for (Scalar& value : blocks->values) {
      // Volatile, so that no optimiser drops the round trip.
      const volatile auto re = static_cast<float>(value.real());
      const volatile auto im = static_cast<float>(value.imag());
      value = {re, im};
    }
  }
  return system;
}

/// Symmetric and dense, with eigenvalues from 1 down to 1 / condition.
System graded_system(unsigned seed, int order, double condition) {
  std::mt19937 random(seed);
  const auto mode = [&](int k, int i) {
    return std::sqrt(2.0 / (order + 1)) * std::sin(pi * (k + 1) * (i + 1) / (order + 1));
  };
  Rows a(order, Values(order));
  Rows b(order);
  for (int i = 0; i < order; ++i) {
    for (int j = 0; j < order; ++j) {
      for (int k = 0; k < order; ++k)
        a[i][j] += mode(k, i) * mode(k, j) * std::pow(condition, -k / (order - 1.0));
    }
    b[i] = random_values(random, 3);
  }
  return dense_system(a, b);
}

class Properties : public SolverFixture {
 protected:
  static Solution in_single(const System& system, double tolerance) {
    Target single = target();
    single.single = true;
    Solution solution = solve(system, to_tolerance(tolerance, method()), single);
    const std::vector<double> residuals = plain_residuals(system, solution.x);
    for (int c = 0; c < count(residuals); ++c) {
      EXPECT_TRUE(solution.report.columns[c].outcome != Outcome::converged ||
                  residuals[c] <= tolerance)
          << residuals[c];
    }
    return solution;
  }
};

TEST_P(Properties, AnyShapeEqualsADenseSolve) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const System system = any_system(seed, method() == Method::sqmr);
    SolveOptions options = to_tolerance(1e-11);
    options.use_guess = seed % 3 == 0;
    EXPECT_LT(distance(converged(system, options), plain_solution(system)), 1e-8) << seed;
  }
}

TEST_P(Properties, SoItDoesInSinglePrecision) {
  for (unsigned seed = 0; seed < 28; ++seed) {
    const bool symmetric = method() == Method::sqmr;
    const int size = std::array{4, 9, 16, 25}[seed % 4];
    const System system = rounded(seed < 24 ? any_system(seed, symmetric)
                                            : random_system(seed, {5, 2, size, size}, symmetric));
    const Solution solution = in_single(system, 1e-5);
    EXPECT_TRUE(solution.report.converged()) << seed;
    EXPECT_LT(distance(solution.x, plain_solution(system)), 1e-3) << seed;
  }
}

TEST_P(Properties, SinglePrecisionSeesItsLimitEarly) {
  const System system = rounded(graded_system(1, 30, 4e3));
  const Solution solution = in_single(system, 1e-6);
  const std::vector<double> residuals = plain_residuals(system, solution.x);
  for (int c = 0; c < 3; ++c) {
    const ColumnReport& column = solution.report.columns[c];
    EXPECT_EQ(column.outcome, Outcome::stagnation);
    EXPECT_LT(column.iterations, 2500);
    EXPECT_LT(residuals[c], 1e-3);
    EXPECT_NEAR(column.residual, residuals[c], 1e-4);
  }
}

TEST_P(Properties, AFailureLeavesNothingWorseThanTheStart) {
  int fallbacks = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    System system = graded_system(seed, 12, 1e12);
    SolveOptions options = to_tolerance(1e-14);
    options.max_iterations = 1 + static_cast<int>(seed);
    options.use_guess = seed % 2 == 0;
    if (options.use_guess) system.x.values = plain_solution(system);
    const std::vector<double> before = plain_residuals(system, system.x.values);
    const Solution solution = run(system, options);
    const std::vector<double> after = plain_residuals(system, solution.x);
    for (int c = 0; c < 3; ++c) {
      EXPECT_LE(after[c], before[c] + 1e-4)
          << seed;  // the rounding of a residual at this condition
      EXPECT_NEAR(solution.report.columns[c].residual, after[c], 1e-4);
      fallbacks += after[c] == before[c] ? 1 : 0;
    }
  }
  EXPECT_GT(fallbacks, 0);
}

INSTANTIATE_TEST_SUITE_P(All, Properties, SolverFixture::all(), SolverFixture::label);

TEST(HostSolver, GivesTheSameBitsInBatches) {
  const detail::HostSystem system = on_host(random_system(3, {12, 40, 5, 3}));
  SolveOptions options = to_tolerance(1e-10);
  options.use_guess = true;
  const auto solution = [&](std::optional<double> bytes, int least_batches) {
    detail::HostSolver solver({system.a.pattern, system.b.shape(), system.x.shape()}, bytes);
    EXPECT_GE(solver.batches(), least_batches);
    Values x = system.x.values;
    const SolveReport report =
        solver.solve({system.a.values.data(), system.b.values.data(), x.data()}, options);
    EXPECT_TRUE(report.converged());
    return std::pair(x, report.applications);
  };
  EXPECT_EQ(solution(2e5, 3), solution({}, 1));
  EXPECT_THROW(solution(100, 0), ResourceError);
}

TEST(HostSolver, LeavesXAloneIfItsLastBatchFails) {
  const detail::HostSystem system = on_host(random_system(3, {12, 40, 5, 3}));
  detail::HostSolver solver({system.a.pattern, system.b.shape(), system.x.shape()}, 2e5);
  ASSERT_GT(solver.batches(), 1);
  int looks = 0;
  int last = -1;
  SolveOptions options = to_tolerance(1e-10);
  options.progress = [&](const Progress& /*now*/) {
    if (++looks == last) throw std::runtime_error("cancelled");
  };
  Values x = system.x.values;
  const detail::CallerValues values{system.a.values.data(), system.b.values.data(), x.data()};
  solver.solve(values, options);
  last = std::exchange(looks, 0);
  std::fill(x.begin(), x.end(), 7);
  EXPECT_THROW(solver.solve(values, options), std::runtime_error);
  EXPECT_EQ(x, Values(x.size(), 7));
}

TEST(DenseCheck, FindsTheOneWrongColumn) {
  const System system = random_system(2, {9, 4, 3, 2});
  detail::HostSystem solved = on_host(system);
  solved.x.values = plain_solution(system);
  solved.x.values[1] += 1e-6;
  const std::vector<detail::DenseVerdict> verdicts = detail::check_densely(solved);
  for (int c = 0; c < count(verdicts); ++c) {
    EXPECT_EQ(verdicts[c].explained_by(1e-14, solved.order),
              c != 2 * system.x.pattern.column()[0] + 1)
        << c;
  }
}

}  // namespace
}  // namespace kokkr::test
