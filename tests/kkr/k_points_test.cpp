#include <gmock/gmock.h>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

/// The first cell's sites of the supercell, at Gamma.
GreenProblem supercell_of(GreenProblem problem) {
  problem.structure = repeated(problem.structure, problem.options.k_meshes[0]);
  problem.options.k_meshes = {{1, 1, 1}};
  return problem;
}

TEST(KPoints, EqualTheMatchingSupercell) {
  const Values energy{{0.45, 0.1}};
  for (GreenProblem problem : {well_crystal({Lattice::fcc, 6.82}, 2, 1, energy),
                               well_crystal({Lattice::hcp, 5.5, 1.6}, 2, 1, energy),
                               well_glass({3, 1, 1}, 1, 1, energy)}) {
    for (const KMesh& mesh : {KMesh{2, 1, 2}, {3, 4, 2}}) {
      problem.options.k_meshes = {mesh};
      problem.options.tolerance = 1e-12;
      problem.options.off_diagonal_sites = 14;
      const GreenResults summed = green(problem);
      const GreenResults direct = green(supercell_of(problem));
      EXPECT_THAT(summed.status, testing::Each(Outcome::converged));
      EXPECT_LT(distance(summed.green, direct.green), 1e-9);
      EXPECT_LT(distance(summed.off_diagonal, direct.off_diagonal), 1e-9);
      EXPECT_LT(distance(as_complex(summed.dos), as_complex(direct.dos)), 1e-9);
    }
  }
}

TEST(KPoints, EqualALargeZoneWhereTheGreenFunctionDecaysFast) {
  GreenProblem problem = well_glass({2, 1, 1}, 1, 900, {{0.3, 1.5}});
  problem.options.off_diagonal_sites = 5;
  problem.options.wall = Wall::hard;
  problem.options.tolerance = 1e-11;
  const GreenResults zone = green(problem);
  problem.options.k_meshes = {{6, 11, 11}};
  const GreenResults summed = green(problem);
  EXPECT_LT(distance(summed.green, zone.green), 1e-7);
  EXPECT_LT(distance(summed.off_diagonal, zone.off_diagonal), 1e-7);
}

}  // namespace
}  // namespace kokkr::test
