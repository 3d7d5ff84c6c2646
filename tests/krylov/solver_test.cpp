// What the solvers promise on ordinary systems.
#include <numeric>

#include "support/errors.hpp"
#include "support/solver_fixture.hpp"

namespace kokkr::test {
namespace {

class Solvers : public SolverFixture {};

TEST_P(Solvers, EqualADenseSolveOnEachZone) {
  for (const Sizes& sizes : {Sizes{20, 4, 1, 1}, Sizes{10, 3, 9, 9}, Sizes{8, 3, 16, 16},
                             Sizes{6, 2, 18, 5}, Sizes{3, 1, 49, 20}}) {
    const System system = suitable_system(sizes.block_rows, sizes);
    EXPECT_LT(distance(converged(system), plain_solution(system)), 1e-8) << sizes.block_rows;
  }
}

TEST_P(Solvers, ReportTheTrueResidualAtTheIterationLimit) {
  const System system = suitable_system(1);
  SolveOptions options = to_tolerance(1e-12);
  options.max_iterations = 3;
  const Solution solution = run(system, options);
  const std::vector<double> residuals = plain_residuals(system, solution.x);
  for (int c = 0; c < count(residuals); ++c) {
    EXPECT_EQ(solution.report.columns[c].outcome, Outcome::iteration_limit);
    EXPECT_EQ(solution.report.columns[c].iterations, 3);
    EXPECT_NEAR(solution.report.columns[c].residual, residuals[c], 1e-13);
    EXPECT_LT(residuals[c], 0.5);
  }
}

TEST_P(Solvers, GainFromAGoodGuess) {
  System system = suitable_system(2);
  const int from_zero = run(system).report.worst().iterations;
  system.x.values = converged(system, to_tolerance(1e-7));
  SolveOptions options = to_tolerance(1e-10);
  options.use_guess = true;
  const SolveReport report = run(system, options).report;
  EXPECT_TRUE(report.converged());
  EXPECT_LT(2 * report.worst().iterations, from_zero);
}

TEST_P(Solvers, GiveASourceTheSameBitsInAnyBatch) {
  const System batch = suitable_system(3, {14, 5, 16, 16});
  Blocks together = batch.x;
  together.values = converged(batch);

  EXPECT_EQ(converged({batch.a, batch.b.of_source(3), batch.x.of_source(3)}),
            together.of_source(3).values);
}

TEST_P(Solvers, SolveEachMemberAndLetFinishedSourcesLeave) {
  System system = suitable_system(4, {12, 2, 4, 4});
  system.sharing.members = 2;
  system.member = {0, 1};
  const BlockPattern& pattern = system.a.pattern;
  for (int row = 0; row < pattern.rows(); ++row) {  // the second member is the identity
    for (int k = 16 * pattern.row_start()[row]; k < 16 * pattern.row_start()[row + 1]; ++k) {
      system.a.values.emplace_back(pattern.column()[k / 16] == row && k % 16 % 5 == 0 ? 1 : 0);
    }
  }
  const Solution solution = run(system);
  EXPECT_LT(distance(solution.x, plain_solution(system)), 1e-8);
  EXPECT_EQ(solution.report.worst(1).iterations, 1);
  EXPECT_LT(2 * solution.report.applications[1], solution.report.applications[0]);
}

TEST_P(Solvers, TellOfTheirProgress) {
  std::vector<Progress> seen;
  SolveOptions options = to_tolerance(1e-10);
  options.progress = [&](const Progress& now) { seen.push_back(now); };
  const SolveReport report = run(suitable_system(5), options).report;
  ASSERT_FALSE(seen.empty());
  EXPECT_EQ(seen.back().iterations, report.worst().iterations);
  EXPECT_LT(seen.back().estimate, 1e-9);
}

INSTANTIATE_TEST_SUITE_P(All, Solvers, SolverFixture::all(), SolverFixture::label);

TEST(Methods, AutomaticTakesSymmetricQmrOnlyWhereItHolds) {
  const SolveOptions automatic = to_tolerance(1e-10, Method::automatic);
  System system = random_system(1, {}, true);
  EXPECT_EQ(solve(system, automatic).report.method, Method::sqmr);
  system.a.values[1] += 1e-6;
  for (int k = 0; k < count(system.a.values); k += 16) system.a.values[k + 1] += 1e-6;
  const SolveReport report = solve(system, automatic).report;
  EXPECT_EQ(report.method, Method::tfqmr);
  EXPECT_TRUE(report.converged());
  EXPECT_THAT([&] { solve(system, to_tolerance(1e-10, Method::sqmr)); },
              refuses("sqmr needs A = A^T"));
}

// X takes the iterations two at a time, and must not be left one behind.
TEST(Methods, SymmetricQmrGivesTheTextbooksIterates) {
  const std::vector<Values> a{{{4, 1}, 1, 0, 0, 0, {0, 1}}, {1, {3, -1}, 1, 0, 0, 0},
                              {0, 1, 5, {1, 1}, 0, 0},      {0, 0, {1, 1}, 2, 1, 0},
                              {0, 0, 0, 1, {6, 2}, 1},      {{0, 1}, 0, 0, 0, 1, 3}};
  const System system = dense_system(a, {{1}, {2}, {0}, {-1}, {3}, {1}});
  const auto dot = [](const Values& left, const Values& right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), Scalar{});
  };
  const auto weight_of = [](const Values& residual) {
    double squared = 0;
    for (const Scalar value : residual) squared += std::norm(value);
    return 1 / squared;
  };
  const Values zeros(a.size());
  Values w = system.b.values;
  Values u = w;
  Values plain = zeros;
  Values smoothed = zeros;
  double weights = weight_of(w);
  SolveOptions options = to_tolerance(1e-13, Method::sqmr);
  for (options.max_iterations = 1; options.max_iterations <= 5; ++options.max_iterations) {
    Values p = zeros;
    for (int k = 0; k < count(a); ++k) p[k] = dot(a[k], u);
    const Scalar rho = dot(w, w);
    const Scalar alpha = rho / dot(u, p);
    for (int k = 0; k < count(a); ++k) w[k] -= alpha * p[k];
    const double weight = weight_of(w);
    weights += weight;
    for (int k = 0; k < count(a); ++k) {
      plain[k] += alpha * u[k];
      smoothed[k] += weight / weights * (plain[k] - smoothed[k]);
      u[k] = w[k] + dot(w, w) / rho * u[k];
    }
    EXPECT_LT(distance(solve(system, options).x, smoothed), 1e-13) << options.max_iterations;
  }
}

TEST(Methods, ImpossibleOptionsAreRefused) {
  const System system = random_system(1, {});
  EXPECT_THAT([&] { solve(system, to_tolerance(0)); }, refuses("tolerance"));
  EXPECT_THAT([&] { solve(system, to_tolerance(std::nan(""))); }, refuses("tolerance"));
  SolveOptions options;
  options.max_iterations = -1;
  EXPECT_THAT([&] { solve(system, options); }, refuses("iteration limit"));
}

}  // namespace
}  // namespace kokkr::test
