// Whole calculations, against dense solutions and against each other.
#include <gmock/gmock.h>

#include <kokkr/kkr/scattering.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

using testing::Each;

/// The source's column of (1 - g t)^-1 g for the bare atoms of its zone.
Values dense_cluster(const GreenProblem& problem, int first_atom, int end_atom) {
  const auto atoms = detail::NeighbourSearch(problem.structure)
                         .at_most(problem.options.sources[0], problem.options.zone_sites.value());
  const Scalar energy = problem.energies.points[0];
  const int size = problem.options.block_size();
  const Values t =
      detail::t_matrix({-2.7}, problem.potentials.species[0].radius, problem.options.lmax, energy);
  const detail::StructureConstants free_space(problem.options.lmax);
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
  for (int row = first_atom * size; row < end_atom * size; ++row)
    block.insert(block.end(), b[row].begin(), b[row].end());
  return block;
}

TEST(Green, WithoutScreeningEqualsADenseCluster) {
  for (const Lattice lattice : {Lattice::fcc, Lattice::bcc, Lattice::sc, Lattice::hcp}) {
    GreenProblem problem = well_crystal({lattice, 5.5, 1.58}, 2, 27, {{0.45, 0.05}});
    problem.options.sources = {problem.options.sources.back()};
    problem.options.screening.barrier = 0;
    problem.options.tolerance = 1e-11;
    problem.options.off_diagonal_sites = 9;
    const GreenResults result = green(problem);
    EXPECT_LT(distance(result.green, dense_cluster(problem, 0, 1)), 1e-10);
    EXPECT_LT(distance(result.off_diagonal, dense_cluster(problem, 1, 10)), 1e-10);
  }
}

TEST(Green, AFreeClusterIsItsOwnZone) {
  GreenProblem problem = well_crystal({Lattice::bcc, 5.5, 1, {3, 2, 2}}, 2, 1000, {{0.45, 0.05}});
  problem.structure.periodic.fill(false);
  detail::enclose(problem.structure);
  problem.options.sources = {7};
  problem.options.screening.barrier = 0;
  const GreenResults result = green(problem);
  EXPECT_THAT(result.zone_sites, testing::ElementsAre(12));
  EXPECT_LT(distance(result.green, dense_cluster(problem, 0, 1)), 1e-7);
}

TEST(Green, ScreeningChangesLittleInAGlass) {
  GreenProblem problem = well_glass({3, 3, 3}, 2, 80, {{0.3, 1.5}});
  problem.options.sources = {1, 14};
  problem.options.screening.cluster_sites = 55;
  const GreenResults screened = green(problem);
  problem.options.screening.barrier = 0;
  EXPECT_LT(distance(as_complex(screened.dos), as_complex(green(problem).dos)), 1e-4);
}

TEST(Green, ScreeningChangesNothingWhereTheGreenFunctionDecaysFast) {
  GreenProblem problem = well_crystal({Lattice::hcp, 5.5, 1.6}, 2, 90, {{0.3, 1.5}});
  problem.options.sources = {1};
  problem.options.screening.cluster_sites = 57;
  problem.options.wall = Wall::hard;
  const GreenResults screened = green(problem);
  problem.options.screening.barrier = 0;
  EXPECT_LT(distance(as_complex(screened.dos), as_complex(green(problem).dos)), 1e-4);
}

TEST(Green, AnEmptyLatticeWithoutScreeningHasNoStructuralPart) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 7, 13, {{0.3, 0}});
  problem.potentials.species[0].potentials = {SquareWell{0}};
  problem.options.screening.barrier = 0;
  const GreenResults result = green(problem);
  EXPECT_THAT(result.status, Each(Outcome::converged));
  EXPECT_LT(distance(result.green, Values(result.green.size())), 1e-3);
  const double volume = 4 * pi / 3 * std::pow(problem.potentials.species[0].radius, 3);
  EXPECT_NEAR(std::accumulate(result.dos.begin(), result.dos.end(), 0.0),
              volume * std::sqrt(0.3) / (2 * pi * pi), 1e-9);
}

TEST(Green, AllSitesOfASupercellEqualThePrimitiveCells) {
  for (const Lattice lattice : {Lattice::bcc, Lattice::hcp}) {
    const Values energies{{0.45, 0.16}};
    const GreenResults primitive = green(well_crystal({lattice, 5.5}, 2, 60, energies));
    const GreenResults repeated =
        green(well_crystal({lattice, 5.5, std::sqrt(8.0 / 3), {2, 3, 1}}, 2, 60, energies));
    ASSERT_EQ(repeated.green.size(), 6 * primitive.green.size());
    for (std::size_t k = 0; k < repeated.green.size(); ++k) {
      ASSERT_LT(std::abs(repeated.green[k] - primitive.green[k % primitive.green.size()]), 1e-6)
          << k;
    }
  }
}

TEST(Green, AZoneRadiusSelectsWholeShells) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 0, 1, {{0.3, 0.5}});
  problem.options.zone_radius = 6.82;
  EXPECT_THAT(green(problem).zone_sites, testing::ElementsAre(19));
}

// With the first residual as its shadow vector, tfQMR stalls here.
TEST(Green, TfqmrConvergesOnAPerfectCrystal) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 3, 135, {{0.65, 0.016}});
  problem.options.tolerance = 1e-11;
  const GreenResults symmetric = green(problem);
  problem.options.method = Method::tfqmr;
  const GreenResults result = green(problem);
  EXPECT_THAT(result.status, Each(Outcome::converged));
  EXPECT_THAT(result.residual, Each(testing::Le(1e-11)));
  EXPECT_LT(distance(result.green, symmetric.green), 1e-11);
}

TEST(Green, AnIterationLimitIsNotConvergence) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 2, 55, {{0.65, 0.016}});
  for (const int limit : {0, 5}) {
    problem.options.max_iterations = limit;
    const GreenResults result = green(problem);
    EXPECT_THAT(result.status, Each(Outcome::iteration_limit));
    EXPECT_THAT(result.error_estimate, Each(testing::Gt(problem.options.accuracy)));
  }
}

}  // namespace
}  // namespace kokkr::test
