// What kokkr chooses, and whether its estimates of the errors hold.
#include <kokkr/kkr/contour.hpp>

#include "support/crystals.hpp"
#include "support/errors.hpp"

namespace kokkr::test {
namespace {

/// With nothing fixed.
GreenProblem left_to_kokkr(GreenProblem problem) {
  problem.options.zone_sites.reset();
  problem.options.screening = {};
  return problem;
}

GreenProblem free_electron_metal(const Values& energies) {
  GreenProblem problem = left_to_kokkr(well_crystal({Lattice::fcc, 7.65}, 1, 1, energies));
  problem.potentials.species[0].potentials = {SquareWell{-0.3}};
  return problem;
}

GreenResults converged_result(GreenProblem problem) {
  problem.options.precision = 3e-4;
  return green(left_to_kokkr(problem));
}

TEST(Walls, ThatAbsorbAreNearerToTheCrystalInFewerIterations) {
  GreenProblem problem = free_electron_metal({{0.25, 0.03}, {0.4, 0.03}, {0.55, 0.03}});
  const GreenResults exact = converged_result(problem);
  problem.options.zone_sites = 321;
  problem.options.screening.cluster_sites = 55;
  const GreenResults absorbing = green(problem);
  problem.options.wall = Wall::hard;
  const GreenResults hard = green(problem);
  EXPECT_LT(distance(as_complex(absorbing.dos), as_complex(exact.dos)),
            distance(as_complex(hard.dos), as_complex(exact.dos)) / 3);
  for (int energy = 0; energy < 3; ++energy) {
    EXPECT_LT(absorbing.applications[energy], 0.7 * hard.applications[energy]);
    for (const GreenResults& result : {absorbing, hard})
      EXPECT_LT(std::abs(result.total_dos(energy, 0) - exact.total_dos(energy, 0)),
                result.dos_error[energy]);
  }
}

TEST(Walls, AreAbsentWhereTheZoneHoldsAll) {
  GreenProblem problem = well_glass({3, 2, 2}, 1, 100, {{0.4, 0.05}});
  problem.structure.periodic.fill(false);
  const GreenResults absorbing = green(problem);
  problem.options.wall = Wall::hard;
  EXPECT_EQ(absorbing.green, green(problem).green);
}

TEST(Precision, IsMetByMeshesAndByZonesThatGrowTowardsTheRealAxis) {
  GreenProblem problem = free_electron_metal({{0.4, 0.5}, {0.4, 0.04}});
  const GreenResults exact = converged_result(problem);
  for (const Method method : {Method::automatic, Method::sqmr}) {
    problem.options.method = method;
    const GreenResults result = green(problem);
    EXPECT_TRUE(result.converged);
    for (int energy = 0; energy < 2; ++energy) {
      EXPECT_NEAR(result.total_dos(energy, 0) / exact.total_dos(energy, 0), 1, 0.01);
      EXPECT_LE(result.dos_error[energy], 0.01 * result.total_dos(energy, 0));
    }
    EXPECT_EQ(result.zone_sites[0] > 300, method == Method::sqmr);
  }
}

TEST(Precision, IsMetOnZonesOfAnOpenLatticeWithoutEmptySpheres) {
  GreenProblem problem = free_electron_metal({{0.2, 0.25}});
  problem.structure = make_structure({Lattice::fcc, 10.26});
  problem.structure.positions.push_back({2.565, 2.565, 2.565});
  problem.structure.species.push_back(0);
  problem.potentials.species[0].radius = 2.2;
  const double exact = converged_result(problem).total_dos(0, 0);
  problem.options.method = Method::sqmr;
  const GreenResults result = green(problem);
  EXPECT_TRUE(result.converged);
  EXPECT_NEAR(result.total_dos(0, 0) / exact, 1, 0.01);
}

TEST(Precision, BindsTheUsersOwnZoneOrMeshOnlyIfItIsGiven) {
  GreenProblem zone = free_electron_metal({{0.4, 0.02}});
  GreenProblem mesh = zone;
  zone.options.zone_sites = 19;
  mesh.options.k_meshes = {{4, 4, 4}};
  for (GreenProblem problem : {zone, mesh}) {
    const GreenResults result = green(problem);
    EXPECT_TRUE(result.converged);
    EXPECT_GT(result.dos_error[0], 0.05 * result.total_dos(0, 0));
    problem.options.precision = 0.01;
    EXPECT_THAT(green(problem).status, testing::ElementsAre(Outcome::imprecise));
  }
}

TEST(Precision, CannotBeMetAtARealEnergyInABandButCanInAGap) {
  EXPECT_THAT(green(free_electron_metal({{0.4, 0}, {-1, 0}})).status,
              testing::ElementsAre(Outcome::imprecise, Outcome::converged));
}

TEST(Precision, NeverPassesANegativeDensityOfStates) {
  GreenProblem problem =
      well_crystal({Lattice::fcc, 6.82}, 2, 1, energy_line(0.2, 1.2, 40, 0.001).points);
  problem.options.k_meshes = {{4, 4, 4}};
  const GreenResults result = green(problem);
  EXPECT_FALSE(result.converged);
  for (int energy = 0; energy < 40; ++energy) {
    if (result.total_dos(energy, 0) > -0.2) continue;
    EXPECT_EQ(result.status[energy], Outcome::impossible);
  }
}

TEST(Electrons, BetweenTouchingSpheresCount) {
  GreenProblem problem = free_electron_metal({});
  problem.potentials.species[0].potentials = {SquareWell{0}};
  problem.options.lmax = 3;
  // Fermi's sphere, which Sommerfeld's expansion corrects for the temperature.
  const double warmth = 1 + std::pow(pi * boltzmann * 2000 / 0.4, 2) / 8;
  const double electrons = problem.structure.volume() * std::pow(0.4, 1.5) / (3 * pi * pi) * warmth;
  problem.contour = Contour{{}, {}, electrons, 2000};
  const GreenResults result = green(problem);
  EXPECT_TRUE(result.converged);
  EXPECT_NEAR(result.energies.fermi, 0.4, 1e-3);
  EXPECT_NEAR(result.interstitial_charge / electrons, 1 - pi / std::sqrt(18), 1e-3);
}

TEST(FermiSearch, SolvesOnlyThePointsThatMove) {
  GreenProblem problem = free_electron_metal({});
  problem.options.k_meshes = {{5, 5, 5}};
  GreenPlan plan(problem.structure, problem.options);
  const GreenResults fixed = plan.solve(problem.potentials, Contour{-0.5, 0.4, {}, 2000});
  const int points = plan.effort().batches;  // one for each
  const GreenResults found =
      plan.solve(problem.potentials, Contour{-0.5, 0.402, fixed.electrons, 2000});
  const detail::ContourLegs legs({-0.5, {}, {}, 2000}, 0.402, 0.01);
  const int again = plan.effort().batches - 2 * points;
  EXPECT_NEAR(found.energies.fermi, 0.4, 1e-5);
  EXPECT_GT(again, 0);
  EXPECT_LT(again, 2 * points);
  EXPECT_EQ(again % (legs.through + legs.poles), 0);
}

TEST(Bottom, LiesBelowTheShellsThatTheElectronsInclude) {
  GreenProblem problem = left_to_kokkr(well_crystal({Lattice::fcc, 6.82}, 2, 1, {}));
  problem.potentials.species = {{"Cu", {OverlappingAtom{}}, 0, 29}};
  fill_space(problem.structure, problem.potentials);
  problem.options.k_meshes = {{6, 6, 6}};
  GreenPlan plan(problem.structure, problem.options);
  const Potentials copper = plan.own_potentials(problem.potentials);
  const GreenResults valence = plan.solve(copper, Contour{{}, 0.8, 11, 4000});
  const GreenResults with_3p = plan.solve(copper, Contour{{}, valence.energies.fermi, 17, 4000});
  EXPECT_GT(valence.energies.points[0].real(), -1);
  EXPECT_LT(with_3p.energies.points[0].real(), -4);
  EXPECT_NEAR(valence.energies.fermi, with_3p.energies.fermi, 0.005);
  EXPECT_NEAR(valence.interstitial_charge, 0, 1e-9);
  EXPECT_THAT([&] { plan.solve(copper, Contour{0.45, 1.5}); }, refuses("cuts a band"));
}

}  // namespace
}  // namespace kokkr::test
