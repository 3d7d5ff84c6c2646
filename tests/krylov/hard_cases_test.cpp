// Small systems that other Krylov solvers have got wrong.
#include <cfenv>
#include <limits>

#include "support/solver_fixture.hpp"

namespace kokkr::test {
namespace {

constexpr Scalar i{0, 1};

Rows diagonal(const Values& values) {
  Rows rows(values.size(), Values(values.size()));
  for (int k = 0; k < count(values); ++k) rows[k][k] = values[k];
  return rows;
}

/// M M^T for a random real M: symmetric, and badly conditioned.
System gram_system(unsigned seed) {
  std::mt19937 random(seed);
  const Values m = random_values(random, 100);
  Rows a(10, Values(10));
  Rows b(10);
  for (int row = 0; row < 10; ++row) {
    for (int k = 0; k < 100; ++k)
      a[row][k / 10] += (1 + m[10 * row + k % 10].real()) * (1 + m[k].real());
    b[row] = random_values(random, 2);
  }
  return dense_system(a, b);
}

class HardCases : public SolverFixture {};

TEST_P(HardCases, NanAndInfinityAreNeverSuccess) {
  for (const double bad : {std::nan(""), std::numeric_limits<double>::infinity()}) {
    System system = dense_system(diagonal({1, 2, 3}), diagonal({1, 1, 1}));
    system.a.values[4] = bad;
    EXPECT_EQ(run(system).report.worst().outcome, Outcome::not_finite);

    system = dense_system(diagonal({1, 2, 3}), diagonal({1, bad, 1}));
    const SolveReport report = run(system).report;
    EXPECT_EQ(report.columns[0].outcome, Outcome::converged);
    EXPECT_EQ(report.columns[1].outcome, Outcome::not_finite);

    system = dense_system(diagonal({1, 2, 3}), diagonal({1, 1, 1}));
    system.x.values[0] = bad;
    EXPECT_TRUE(run(system).report.converged());  // X is no input unless it is a guess
    SolveOptions options;
    options.use_guess = true;
    EXPECT_EQ(run(system, options).report.columns[0].outcome, Outcome::not_finite);
  }
}

TEST_P(HardCases, ASingularColumnFailsAlone) {
  const SolveReport report =
      run(dense_system(diagonal({1, 1, 1, 0}), diagonal({1, 1, 1, 1}))).report;
  for (int c = 0; c < 3; ++c) EXPECT_EQ(report.columns[c].outcome, Outcome::converged);
  EXPECT_EQ(report.columns[3].outcome, Outcome::breakdown);
  EXPECT_DOUBLE_EQ(report.columns[3].residual, 1);
  EXPECT_FALSE(report.converged());
}

TEST_P(HardCases, XScalesWithB) {
  const System system = suitable_system(1);
  const Values expected = plain_solution(system);
  for (const double factor : {1e-160, 1e160, 1e-290, 1e290}) {
    System scaled = system;
    for (Scalar& value : scaled.b.values) value *= factor;
    Values x = converged(scaled);
    for (Scalar& value : x) value /= factor;
    EXPECT_LT(distance(x, expected), 1e-8) << factor;
  }
}

TEST_P(HardCases, AUsedPlanActsLikeANewOne) {
  const System fresh = suitable_system(2);
  System other = fresh;
  System poisoned = fresh;
  for (Scalar& value : other.a.values) value *= Scalar(2, 1);
  poisoned.a.values.assign(poisoned.a.values.size(), std::nan(""));
  const SolveOptions options = to_tolerance(1e-10, method());
  EXPECT_EQ(solve_each({other, poisoned, fresh}, options, target())[2].x, converged(fresh));
}

TEST_P(HardCases, SuccessHoldsAtEveryTolerance) {
  int successes = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    EXPECT_TRUE(run(gram_system(seed), to_tolerance(1e-6)).report.converged()) << seed;
    for (int digits = 7; digits <= 16; ++digits) {
      const SolveReport report = run(gram_system(seed), to_tolerance(std::pow(10, -digits))).report;
      successes += report.converged() ? 1 : 0;
      EXPECT_LT(report.worst().iterations, 1000) << "stagnation must be seen early";
    }
  }
  EXPECT_GT(successes, 40);
  EXPECT_LT(successes, 120);
}

TEST_P(HardCases, NoIterationsGiveTheGuessAndItsResidual) {
  const System system = suitable_system(3);
  SolveOptions options;
  options.max_iterations = 0;
  options.use_guess = true;
  const Solution solution = run(system, options);
  EXPECT_EQ(solution.x, system.x.values);
  EXPECT_EQ(solution.report.worst().outcome, Outcome::iteration_limit);
  EXPECT_NEAR(solution.report.columns[0].residual, plain_residuals(system, system.x.values)[0],
              1e-13);
}

TEST_P(HardCases, AnIsotropicRightHandSideConverges) {  // b^T b = 0
  const Scalar upper = method() == Method::sqmr ? i : 1;
  const Rows a{{2.0 + i, upper}, {i, 3.0 - i}};
  EXPECT_LT(distance(converged(dense_system(a, {{2.0 + i + upper * i}, {1.0 + 4.0 * i}})), {1, i}),
            1e-9);
  const System isotropic = dense_system(a, {{1}, {i}});
  EXPECT_LT(distance(converged(isotropic), plain_solution(isotropic)), 1e-9);
}

TEST_P(HardCases, AnExactGuessTakesNoIterationAndRaisesNoTrap) {
  System system = dense_system({{2, 1}, {1, 3}}, {{4}, {7}});
  system.x.values = {1, 2};
  SolveOptions options = to_tolerance(1e-12, method());
  options.use_guess = true;
  solve(system, options, target());  // a GPU's driver raises traps of its own as it starts
  feclearexcept(FE_ALL_EXCEPT);      // an old flag would trap as soon as it is unmasked
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  const Solution solution = solve(system, options, target());
  fedisableexcept(FE_ALL_EXCEPT);
  EXPECT_TRUE(solution.report.converged());
  EXPECT_EQ(solution.report.worst().iterations, 0);
  EXPECT_EQ(solution.x, system.x.values);
}

TEST_P(HardCases, AMultipleOfTheIdentityIsNoBreakdown) {
  for (const double factor : {1, 2, -1}) {
    const Solution solution = run(dense_system(diagonal(Values(3, factor)), {{1}, {i}, {-3}}));
    EXPECT_TRUE(solution.report.converged());
    EXPECT_EQ(solution.report.worst().iterations, 1);
    EXPECT_LT(distance(solution.x, {1 / factor, i / factor, -3 / factor}), 2e-15);
  }
}

TEST_P(HardCases, AZeroColumnIsZeroAndDisturbsNoOther) {
  System system = suitable_system(4, {6, 1, 16, 16});
  Values expected = converged(system);
  for (int k = 5; k < count(expected); k += 16) expected[k] = 0;
  for (int k = 5; k < count(system.b.values); k += 16) system.b.values[k] = 0;
  EXPECT_EQ(converged(system), expected);

  system.b.values.assign(system.b.values.size(), 0);
  SolveOptions options;
  options.use_guess = true;
  EXPECT_EQ(converged(system, options), Values(expected.size()));
}

TEST_P(HardCases, ASmallColumnMeetsItsOwnTolerance) {
  System system = suitable_system(5, {12, 1, 4, 2});
  for (int k = 1; k < count(system.b.values); k += 2) system.b.values[k] *= 1e-12;
  EXPECT_LT(plain_residuals(system, converged(system))[1], 1e-10);
}

TEST_P(HardCases, ASwapIsSolved) {
  EXPECT_LT(distance(converged(dense_system({{0, 1}, {1, 0}}, {{1}, {0}})), {0, 1}), 1e-10);
}

INSTANTIATE_TEST_SUITE_P(All, HardCases, SolverFixture::all(), SolverFixture::label);

}  // namespace
}  // namespace kokkr::test
