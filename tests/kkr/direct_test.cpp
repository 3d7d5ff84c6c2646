// Lattice sums, symmetry, and the direct solve of small cells.
#include <gmock/gmock.h>

#include <kokkr/direct/dense_dyson.hpp>
#include <kokkr/direct/lattice_sum.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/material/symmetry.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

/// Term by term, which converges only far from the real axis.
Values summed_plainly(const detail::Geometry& geometry, Scalar energy, const Vector3& k) {
  const detail::StructureConstants free_space(geometry.options.lmax);
  const std::size_t size = geometry.options.block_size();
  const std::size_t order = size * geometry.structure.sites();
  Values matrix(order * order);
  for (int site = 0; site < geometry.structure.sites(); ++site) {
    for (const detail::Neighbour& other :
         geometry.search.within(site, 24 / detail::wave_number(energy).imag())) {
      if (other.distance == 0) continue;
      const Values block = free_space(energy, other.displacement);
      const Scalar phase = std::conj(detail::bloch_phase(k, other.image.translation));
      for (std::size_t at = 0; at < block.size(); ++at)
        matrix[(site * size + at % size) * order + other.image.site * size + at / size] +=
            phase * block[at];
    }
  }
  return matrix;
}

TEST(LatticeSums, EqualPlainSumsInAnyNumberOfDimensions) {
  Structure structure{
      {{{5, 0.3, 0.4}, {1, 5.5, -0.7}, {0.5, -1, 9}}}, {{0, 0, 0}, {17.2, 2.1, 3.9}}, {0, 0}};
  for (int dimensions = 3; dimensions >= 0; --dimensions) {
    for (int axis = 0; axis < 3; ++axis) structure.periodic[axis] = axis < dimensions;
    const Vector3 k{dimensions > 0 ? 0.31 : 0, dimensions > 1 ? 0.83 : 0,
                    dimensions > 2 ? 0.12 : 0};
    for (const auto& [lmax, energy] :
         {std::pair(3, Scalar(0.7, 1.5)), {0, {-0.8, 0.1}}, {5, {4, 4}}}) {
      GreenOptions options;
      options.lmax = lmax;
      const detail::Geometry geometry(structure, options);
      const Values expected = summed_plainly(geometry, energy, k);
      Values matrix(expected.size());
      detail::LatticeSum(geometry, energy, one_by_one)(k, matrix.data(), one_by_one);
      EXPECT_LT(distance(matrix, expected), dimensions == 1 ? 1e-5 : 1e-7)
          << dimensions << " " << lmax;
    }
  }
}

TEST(Symmetry, LeavesTheKnownNumbersOfPoints) {
  const auto rotations = [](Lattice lattice) {
    return detail::find_rotations(make_structure({lattice, 6}));
  };
  if (rotations(Lattice::sc).size() == 1) GTEST_SKIP() << "this build has no spglib";
  EXPECT_EQ(rotations(Lattice::fcc).size(), 48);
  EXPECT_EQ(rotations(Lattice::hcp).size(), 24);
  EXPECT_EQ(detail::irreducible_points({8, 8, 8}, rotations(Lattice::fcc), true).size(), 29);
  EXPECT_EQ(detail::irreducible_points({8, 8, 8}, rotations(Lattice::sc), true).size(), 35);
}

TEST(DirectSolve, EqualsTheIterationOnTheSameMeshAndClusters) {
  const Values energy{{0.45, 0.1}};
  GreenProblem slab = well_crystal({Lattice::bcc, 5.5, 1, {1, 1, 3}}, 2, 1, energy);
  slab.structure.periodic[2] = false;
  for (GreenProblem problem : {well_crystal({Lattice::fcc, 6.82, 1, {2, 1, 1}}, 2, 1, energy),
                               well_crystal({Lattice::hcp, 5.5, 1.6}, 2, 1, energy), slab,
                               well_glass({3, 1, 1}, 1, 1, energy)}) {
    for (const int neighbours : {0, 14}) {
      problem.options.k_meshes = {
          {3, neighbours == 0 ? 3 : 4, problem.structure.periodic[2] ? 3 : 1}};
      problem.options.sources = {1};
      problem.options.off_diagonal_sites = neighbours;
      problem.options.tolerance.reset();
      const GreenResults direct = green(problem);
      problem.options.tolerance = 1e-12;
      const GreenResults iterated = green(problem);
      EXPECT_EQ(direct.applications[0], 0);
      EXPECT_GT(iterated.applications[0], 0);
      EXPECT_LT(direct.residual[0], 1e-12);
      EXPECT_LT(distance(direct.green, iterated.green), 1e-9);
      EXPECT_LT(distance(direct.off_diagonal, iterated.off_diagonal), 1e-9);
    }
  }
}

TEST(DirectSolve, WithoutScreeningIsTheLimitOfLargeClustersAndSaysHowFarTheyAre) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 2, 1, {{0.45, 0.1}});
  problem.options.zone_sites.reset();
  problem.options.screening = {};
  problem.options.precision = 1e-5;
  const double exact = green(problem).total_dos(0, 0);
  for (const auto& [sites, bound] : {std::pair(13, 0.05), {135, 1e-3}}) {
    problem.options.screening.cluster_sites = sites;
    const GreenResults result = green(problem);
    const double error = std::abs(result.total_dos(0, 0) - exact);
    EXPECT_LT(error, bound * exact);
    EXPECT_GT(result.dos_error[0], error);
    EXPECT_LT(result.dos_error[0], 5 * bound * exact);
  }
}

TEST(DirectSolve, FindsOwnBlocksAsWholeColumnsDo) {
  const GreenProblem problem = well_glass({5, 2, 2}, 2, 1, {{0.45, 0.01}});
  const detail::Geometry geometry(problem.structure, problem.options);
  const std::size_t size = 9;
  const std::size_t order = size * problem.structure.sites();
  Values g(order * order);
  detail::LatticeSum(geometry, {0.45, 0.01}, one_by_one)({0.1, 0.2, 0.3}, g.data(), one_by_one);
  Values t(order);
  for (std::size_t row = size; row < order; ++row)  // the first site is empty
    t[row] = std::polar(std::pow(0.01, row % 5), 1.0 * static_cast<double>(row));
  Values columns = g;
  detail::solve_dyson(g, t, columns);

  for (const std::vector<int>& sites :
       {detail::first_numbers(problem.structure.sites()), {3}, {19, 0, 7, 2, 11, 5, 8, 13, 1}}) {
    Values expected;
    for (const int site : sites) {
      for (std::size_t at = 0; at < size * size; ++at)
        expected.push_back(columns[(site * size + at / size) * order + site * size + at % size]);
    }
    const detail::OwnBlocks own(size, g, t, sites);
    EXPECT_LT(distance(own.blocks, expected), 1e-11);
    EXPECT_GT(own.residual, 0);
    EXPECT_LT(own.residual, 1e-11);
  }
  EXPECT_NEAR(detail::OwnBlocks::flops(4096, 4096) / detail::dyson_flops(4096, 4096), 0.58, 0.01);
}

TEST(DirectSolve, GivesManySourcesWhatEachGetsAlone) {
  GreenProblem problem = well_glass({5, 2, 2}, 2, 1, {{0.45, 0.1}});
  problem.options.k_meshes = {{1, 3, 2}};
  problem.options.tolerance.reset();
  problem.options.sources = {13};
  const Values alone = green(problem).green;
  problem.options.sources = detail::first_numbers(14);
  const GreenResults many = green(problem);
  EXPECT_EQ(many.applications[0], 0);
  EXPECT_LT(distance({many.green.end() - 81, many.green.end()}, alone), 1e-11);
}

TEST(DirectSolve, IsChosenWhereZonesWouldCostEvenMore) {
  const auto is_direct = [](int side, Scalar energy) {
    const detail::Geometry cell(make_structure({Lattice::fcc, 6.8, 0, {side, side, side}}), {});
    return detail::first_choice(cell, 0, energy, 0.3).direct;
  };
  EXPECT_TRUE(is_direct(5, {0.7, 0.016}));
  EXPECT_FALSE(is_direct(5, {0.7, 0}));
  EXPECT_FALSE(is_direct(7, {0.7, 0.016}));
}

TEST(DirectSolve, GivesTheSameWithAClustersMirrors) {
  Structure cluster = make_structure({Lattice::sc, 4.5, 0, {3, 2, 3}});
  cluster.periodic.fill(false);
  GreenOptions options;
  options.lmax = 2;
  options.sources = {0, 4, 7, 17};
  options.off_diagonal_sites = 3;
  // The second has one mirror only.
  for (const int other_species : {0, 1}) {
    cluster.species[4] = other_species;
    Structure unlike = cluster;
    unlike.species[0] = 2;
    const auto solve = [&](const Structure& structure) {
      const Species a{"A", {SquareWell{-1.5}}, 2};
      return GreenPlan(structure, options)
          .solve({{a, {"B", {SquareWell{-1}}, 2}, a}}, Energies{{{0.4, 0.05}}});
    };
    EXPECT_LT(distance(solve(cluster).green, solve(unlike).green), 1e-11);
    EXPECT_LT(distance(solve(cluster).off_diagonal, solve(unlike).off_diagonal), 1e-11);
  }
}

}  // namespace
}  // namespace kokkr::test
