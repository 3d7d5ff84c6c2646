// Whole calculations, against dense solutions and against each other.
#include <gmock/gmock.h>

#include <kokkr/base/error.hpp>
#include <kokkr/kkr/scattering.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

using testing::Each;

/// The source's block of (1 - g t)^-1 g for the bare atoms of its zone.
Values dense_cluster(const GreenProblem& problem) {
  const auto atoms =
      detail::NeighbourSearch(problem.structure).at_most(problem.sources[0], problem.zone_sites);
  const Scalar energy = problem.energies[0];
  const int size = problem.block_size();
  const Values t = detail::t_matrix({-2.7}, problem.species[0].radius, problem.lmax, energy);
  const detail::StructureConstants free_space(problem.lmax);
  Rows a(atoms.size() * size, Values(atoms.size() * size));
  Rows b(a.size(), Values(size));
  for (int pair = 0; pair < count(atoms) * count(atoms); ++pair) {
    const int n = pair / count(atoms);
    const int m = pair % count(atoms);
    if (n == m) continue;
    const Values g = free_space(energy, atoms[n].displacement - atoms[m].displacement);
    for (int k = 0; k < size * size; ++k) {
      a[n * size + k / size][m * size + k % size] = -g[k] * t[detail::degree(k % size)];
      if (m == 0) b[n * size + k / size][k % size] = g[k];
    }
  }
  for (int k = 0; k < count(a); ++k) a[k][k] = 1;
  eliminate(a, b);
  Values block;
  for (int row = 0; row < size; ++row) block.insert(block.end(), b[row].begin(), b[row].end());
  return block;
}

/// A real machine that claims to have little memory, and notes the batches.
class SmallMachine final : public detail::Machine {
 public:
  explicit SmallMachine(double bytes) : bytes_(bytes) {}

  std::unique_ptr<detail::System> plan(const detail::Batch& batch, int size) const override {
    columns.push_back(batch.x.columns());
    couplings = count(batch.couplings);
    return real_->plan(batch, size);
  }
  void for_each(int tasks, const std::function<void(int)>& work) const override {
    real_->for_each(tasks, work);
  }
  double free_bytes() const override { return bytes_; }
  double bytes_per_block(int size, double pairs) const override {
    return real_->bytes_per_block(size, pairs);
  }
  double ample_bytes() const override { return 1e12; }

  GreenResult solve(const GreenProblem& problem) const {
    detail::Phases phases("test");
    return detail::solve_green(problem, *this, phases);
  }

  mutable std::vector<int> columns;
  mutable int couplings = 0;

 private:
  double bytes_;
  std::unique_ptr<Machine> real_ = detail::default_machine();
};

TEST(Green, WithoutScreeningEqualsADenseCluster) {
  for (const Lattice lattice : {Lattice::fcc, Lattice::bcc, Lattice::sc, Lattice::hcp}) {
    GreenProblem problem = well_crystal({lattice, 5.5, 1.58}, 2, 27, {{0.45, 0.05}});
    problem.sources = {problem.sources.back()};
    problem.screening.barrier = 0;
    problem.tolerance = 1e-11;
    EXPECT_LT(distance(green(problem).green, dense_cluster(problem)), 1e-10);
  }
}

TEST(Green, ScreeningChangesNothingWhereTheGreenFunctionDecaysFast) {
  GreenProblem problem = well_crystal({Lattice::hcp, 5.5, 1.6}, 2, 90, {{0.3, 1.5}});
  problem.sources = {1};
  problem.screening.cluster_sites = 57;
  const GreenResult screened = green(problem);
  problem.screening.barrier = 0;
  EXPECT_LT(distance(as_complex(screened.dos), as_complex(green(problem).dos)), 1e-4);
}

TEST(Green, AnEmptyLatticeWithoutScreeningHasNoStructuralPart) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 7, 13, {{0.3, 0}});
  problem.species[0].potential = detail::SquareWell{0};
  problem.screening.barrier = 0;
  const GreenResult result = green(problem);
  EXPECT_THAT(result.status, Each(Outcome::converged));
  EXPECT_LT(distance(result.green, Values(result.green.size())), 1e-3);
  const double volume = 4 * pi / 3 * std::pow(problem.species[0].radius, 3);
  EXPECT_NEAR(std::accumulate(result.dos.begin(), result.dos.end(), 0.0),
              volume * std::sqrt(0.3) / (2 * pi * pi), 1e-9);
}

TEST(Green, AllSitesOfASupercellEqualThePrimitiveCells) {
  for (const Lattice lattice : {Lattice::bcc, Lattice::hcp}) {
    const Values energies{{0.45, 0.16}};
    const GreenResult primitive = green(well_crystal({lattice, 5.5}, 2, 60, energies));
    const GreenResult repeated =
        green(well_crystal({lattice, 5.5, std::sqrt(8.0 / 3), {2, 3, 1}}, 2, 60, energies));
    ASSERT_EQ(repeated.green.size(), 6 * primitive.green.size());
    for (std::size_t k = 0; k < repeated.green.size(); ++k) {
      ASSERT_LT(std::abs(repeated.green[k] - primitive.green[k % primitive.green.size()]), 1e-6)
          << k;
    }
  }
}

TEST(Green, BatchesShrinkToTheFreeMemory) {
  GreenProblem problem = well_crystal({Lattice::hcp, 5.5, 1.6, {2, 2, 1}}, 1, 57,
                                      {{0.3, 0.2}, {0.5, 0.1}, {0.7, 0.3}});
  problem.sources = {7, 0, 3, 4, 1};
  problem.tolerance = 1e-10;
  const SmallMachine large(1e9);
  const GreenResult expected = large.solve(problem);
  EXPECT_THAT(large.columns, testing::ElementsAre(15));
  for (const double bytes : {1.2e6, 5e6}) {
    const SmallMachine small(bytes);
    EXPECT_LT(distance(small.solve(problem).green, expected.green), 1e-11);
    EXPECT_THAT(small.columns, Each(testing::Lt(15)));
  }
  EXPECT_THROW(SmallMachine(1e5).solve(problem), ResourceError);
}

TEST(Green, ACrystalStoresEachBlockOnce) {
  const SmallMachine machine(1e9);
  machine.solve(well_crystal({Lattice::fcc, 6.82, 1, {3, 3, 3}}, 0, 135, {{0.3, 0.5}}));
  EXPECT_EQ(machine.couplings, 13);
}

TEST(Green, AZoneRadiusSelectsWholeShells) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 0, 1, {{0.3, 0.5}});
  problem.zone_radius = 6.82;
  EXPECT_THAT(green(problem).zone_sites, testing::ElementsAre(19));
}

// With the first residual as its shadow vector, tfQMR stalls here.
TEST(Green, TfqmrConvergesOnAPerfectCrystal) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 3, 135, {{0.65, 0.016}});
  problem.tolerance = 1e-11;
  const GreenResult symmetric = green(problem);
  problem.method = Method::tfqmr;
  const GreenResult result = green(problem);
  EXPECT_THAT(result.status, Each(Outcome::converged));
  EXPECT_THAT(result.residual, Each(testing::Le(1e-11)));
  EXPECT_LT(distance(result.green, symmetric.green), 1e-11);
}

TEST(Green, AnIterationLimitIsNotConvergence) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 2, 55, {{0.65, 0.016}});
  for (const int limit : {0, 5}) {
    problem.max_iterations = limit;
    const GreenResult result = green(problem);
    EXPECT_THAT(result.status, Each(Outcome::iteration_limit));
    EXPECT_THAT(result.error_estimate, Each(testing::Gt(problem.accuracy)));
  }
}

}  // namespace
}  // namespace kokkr::test
