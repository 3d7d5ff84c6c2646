// The grid's operator against a plain twin, and the library's solvers on it.
#include <kokkr/eigen/eigensolver.hpp>
#include <kokkr/grid/hamiltonian.hpp>
#include <kokkr/grid/slabs.hpp>

#include "support/errors.hpp"
#include "support/plain.hpp"

namespace kokkr::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

std::vector<double> random_potential(const Grid& grid) {
  std::mt19937 random(3);
  std::vector<double> potential;
  for (const Scalar value : random_values(random, grid.points[0] * grid.points[1] * grid.points[2]))
    potential.push_back(value.real());
  return potential;
}

/// With Fornberg's weights of the second derivative.
Values plain_hamiltonian(const Grid& grid, const Values& x, int columns) {
  const std::map<int, std::vector<double>> all_weights{
      {2, {-2, 1}},
      {4, {-5.0 / 2, 4.0 / 3, -1.0 / 12}},
      {6, {-49.0 / 18, 3.0 / 2, -3.0 / 20, 1.0 / 90}},
      {8, {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560}},
      {10, {-5269.0 / 1800, 5.0 / 3, -5.0 / 21, 5.0 / 126, -5.0 / 1008, 1.0 / 3150}},
      {12,
       {-5369.0 / 1800, 12.0 / 7, -15.0 / 56, 10.0 / 189, -1.0 / 112, 2.0 / 1925, -1.0 / 16632}}};
  const std::vector<double> potential = random_potential(grid);
  const int strides[] = {grid.points[1] * grid.points[2], grid.points[2], 1};
  Values y(x.size());
  for (int k = 0; k < count(x); ++k) {
    y[k] = potential[k / columns] * x[k];
    for (int axis = 0; axis < 3; ++axis) {
      const int points = grid.points[axis];
      const int here = k / columns / strides[axis] % points;
      for (int step = -grid.order / 2; step <= grid.order / 2 && points > 1; ++step) {
        const int there = (here + step + 6 * points) % points;
        if (!grid.periodic && there != here + step) continue;
        y[k] -= all_weights.at(grid.order)[std::abs(step)] / std::pow(grid.spacing[axis], 2) *
                x[k + (there - here) * strides[axis] * columns];
      }
    }
  }
  return y;
}

double distance_from_plain(const Grid& grid, int columns) {
  std::mt19937 random(1);
  const GridHamiltonian h(grid, random_potential(grid));
  BlockVector<> x = h.vector(Space(), columns);
  BlockVector<> y = h.vector(Space(), columns);
  const Values values = random_values(random, random_potential(grid).size() * columns);
  x.assign(Space(), values);
  h.hamiltonian()(Space(), x, y);
  return distance(y.to_host(Space()), plain_hamiltonian(grid, values, columns));
}

TEST(GridHamiltonian, AgreesWithAPlainStencil) {
  const Grid grids[] = {
      {{9, 21, 18}, {0.5, 0.6, 0.7}, true, 8}, {{9, 21, 18}, {0.5, 0.6, 0.7}, false, 4},
      {{4, 8, 20}, {0.5, 0.6, 0.7}, true, 8},  // all in cubes
      {{8, 4, 4}, {0.5, 0.6, 0.7}, true, 12},  {{8, 8, 7}, {0.5, 0.6, 0.7}, false, 2},
      {{3, 1, 5}, {1, 1, 2}, true, 12},        {{37, 1, 1}, {1, 1, 1}, false, 2}};
  for (const Grid& grid : grids) {
    for (const int columns : {1, 2, 3, 8, 19})
      EXPECT_LT(distance_from_plain(grid, columns), 1e-12) << grid.order << " " << columns;
  }
}

TEST(GridHamiltonian, AgreesWithItInCubesOfEveryOrderBesideBrokenBricks) {
  for (int order = 2; order <= 12; order += 2) {
    const Grid grids[] = {{{12, 20, 8}, {0.5, 0.6, 0.7}, true, order},
                          {{8, 19, 4}, {0.5, 0.6, 0.7}, true, order},
                          {{22, 21, 23}, {0.5, 0.6, 0.7}, false, order}};
    for (const Grid& grid : grids) {
      for (const int columns : {1, 4, 16})
        EXPECT_LT(distance_from_plain(grid, columns), 1e-12) << order << " " << grid.points[1];
    }
  }
}

TEST(GridHamiltonian, AgreesWithItWhereTheResultOutgrowsTheCaches) {
  EXPECT_LT(distance_from_plain({{34, 64, 62}, {0.5, 0.6, 0.7}, false, 2}, 16), 1e-12);
}

TEST(GridHamiltonian, TakesCubesWhereTheirNeighboursLieInWholeBricks) {
  const auto plan = [](const detail::Index3& counts, bool periodic, int edge, int order = 8) {
    detail::Communicator alone;
    detail::HamiltonianProblem problem;
    problem.potential.box.counts = counts;
    problem.potential.values.resize(problem.potential.box.size());
    problem.periodic = periodic;
    const detail::Domain domain(problem, alone);
    return plan_stencil(domain, {domain.box(), order}, {0, 0, 0}, 0, edge);
  };
  for (const int edge : {2, 4}) {
    const int volume = edge * edge * edge;
    EXPECT_EQ(plan({4, 8, 20}, true, edge).cubes.size(), 4 * 8 * 20 / volume);
    EXPECT_EQ(plan({12, 12, 12}, false, edge).cubes.size(), 4 * 4 * 4 / volume);
    EXPECT_EQ(plan({4, 8, 3}, true, edge).interior.size(), 4 * 8 * 3);
  }
  EXPECT_EQ(plan({22, 21, 23}, false, 4, 12).cubes.size(), 1);
}

TEST(GridHamiltonian, KeepsEachCubeAndEachBrickInTheOrderOfAGpu) {
  detail::Communicator alone;
  detail::HamiltonianProblem problem;
  problem.potential.box.counts = {88, 56, 8};
  problem.potential.values.resize(problem.potential.box.size());
  problem.periodic = true;
  const detail::Domain domain(problem, alone);
  const auto as_pairs = [](const std::vector<detail::Centre>& cubes) {
    std::vector<std::pair<int, int>> pairs;
    pairs.reserve(cubes.size());
    for (const auto& [point, offsets] : cubes) pairs.emplace_back(point, offsets);
    return pairs;
  };
  std::vector<detail::Centre> cubes = plan_stencil(domain, {domain.box(), 8}, {}, 0, 2).cubes;
  const auto planned = as_pairs(cubes);
  detail::order_in_slabs(cubes, domain, 32);

  auto ordered = as_pairs(cubes);
  ASSERT_EQ(ordered.size(), 88 * 56);
  EXPECT_NE(ordered, planned);
  for (std::size_t k = 0; k < ordered.size(); ++k)
    ASSERT_EQ(ordered[k].first / 64, ordered[k - k % 8].first / 64) << k;
  std::sort(ordered.begin(), ordered.end());
  EXPECT_EQ(ordered, planned);
}

TEST(GridHamiltonian, RefusesWhatDoesNotFit) {
  EXPECT_THAT([] { GridHamiltonian({{2, 2, 2}}, {1}); }, refuses("a value for each point"));
  EXPECT_THAT([] { GridHamiltonian({{1, 1, 1}, {1, 0, 1}}, {1}); }, refuses("spacing above zero"));
  EXPECT_THAT([] { GridHamiltonian({{1, 1, 1}, {1, 1, 1}, true, 5}, {1}); }, refuses("order is 5"));
  BlockVector<> other = GridHamiltonian({{3, 1, 1}}, {0, 0, 0}).vector(Space(), 1);
  EXPECT_THAT([&] { GridHamiltonian({}, {0}).hamiltonian()(Space(), other, other); },
              refuses("a row for each point"));
}

class Eigensolvers : public testing::TestWithParam<EigenMethod> {
 protected:
  static EigenOptions options(double tolerance) {
    EigenOptions chosen;
    chosen.method = GetParam();
    chosen.tolerance = tolerance;
    return chosen;
  }
};

TEST_P(Eigensolvers, GiveTheResolventAsASumOverStates) {
  const Grid grid{{5, 4, 3}, {0.9, 1, 1.1}, true, 4};
  constexpr int points = 60;
  const Scalar energy(4, 0.05);
  const GridHamiltonian h(grid, random_potential(grid));
  BlockVector<> states = h.vector(Space(), points);
  const EigenReport levels = lowest_states(Space(), h.hamiltonian(), states, options(1e-11));
  ASSERT_TRUE(levels.converged());
  const Values psi = states.to_host(Space());
  Values one(std::size_t{points} * points);
  Values sum(one.size());
  for (int k = 0; k < count(sum); ++k) {
    one[k] = k / points == k % points ? 1 : 0;
    for (int n = 0; n < points; ++n)
      sum[k] += psi[k / points * points + n] * std::conj(psi[k % points * points + n]) /
                (energy - levels.values[n]);
  }
  BlockVector<> b = h.vector(Space(), points);
  BlockVector<> green = h.vector(Space(), points);
  b.assign(Space(), one);
  SolveOptions tight;
  tight.tolerance = 1e-11;
  ASSERT_TRUE(Solver(Space(), green)
                  .solve(h.energy_minus_hamiltonian(energy), b, green, tight)
                  .converged());
  EXPECT_LT(distance(green.to_host(Space()), sum), 1e-9);
}

/// A ring with a flux through it, whose levels are -2 cos(2 pi n / sites + flux).
constexpr int ring_sites = 90;
Solver<>::Operator ring(double flux) {
  return [flux](const Space& space, const BlockVector<>& x, BlockVector<>& y) {
    const Values from = x.to_host(space);
    const int size = count(from);
    const int step = x.block_columns();
    Values to(size);
    for (int k = 0; k < size; ++k)
      to[k] = -std::exp(Scalar(0, flux)) * from[(k + step) % size] -
              std::exp(Scalar(0, -flux)) * from[(k + size - step) % size];
    y.assign(space, to);
  };
}

TEST_P(Eigensolvers, TakeAnyHermitianOperator) {
  BlockVector<> x(Space(), BlockPattern::dense(ring_sites / 3, 1), 3, 20);
  const EigenReport report = lowest_states(Space(), ring(0.01), x, options(1e-9));
  ASSERT_TRUE(report.converged());
  std::vector<double> exact(ring_sites);
  for (int n = 0; n < ring_sites; ++n)
    exact[n] = -2 * std::cos(2 * detail::pi * n / ring_sites + 0.01);
  std::sort(exact.begin(), exact.end());
  exact.resize(20);
  EXPECT_THAT(report.values, testing::Pointwise(testing::DoubleNear(1e-12), exact));
  BlockVector<> y(Space(), x.pattern(), 3, 20);
  ring(0.01)(Space(), x, y);
  Values scaled = x.to_host(Space());
  for (int k = 0; k < count(scaled); ++k) scaled[k] *= exact[k % 20];
  EXPECT_LT(distance(y.to_host(Space()), scaled), 1e-9);
}

TEST_P(Eigensolvers, AdmitFailure) {
  BlockVector<> x(Space(), BlockPattern::dense(ring_sites, 1), 1, 2);
  EXPECT_EQ(lowest_states(Space(), ring(NAN), x, options(1e-9)).outcome, Outcome::not_finite);
  const EigenReport beyond = lowest_states(Space(), ring(0.01), x, options(1e-25));
  EXPECT_EQ(beyond.outcome, Outcome::stagnation);
  EXPECT_LT(beyond.residuals[1], 1e-12);
  EigenOptions few = options(1e-9);
  few.max_iterations = 1;
  EXPECT_EQ(lowest_states(Space(), ring(0.01), x, few).outcome, Outcome::iteration_limit);
}

INSTANTIATE_TEST_SUITE_P(Both, Eigensolvers,
                         testing::Values(EigenMethod::davidson, EigenMethod::rmm_diis));

}  // namespace
}  // namespace kokkr::test
