// An accuracy is only an estimate, so it is held against tightly converged blocks.
#include <gmock/gmock.h>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

GreenProblem copper(int zone_sites, const Values& energies) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 3, zone_sites, energies);
  problem.potentials.species[0].potentials = {OverlappingAtom{}};
  problem.potentials.species[0].atomic_number = 29;
  return problem;
}

void expect_within_accuracy(GreenProblem problem) {
  problem.options.tolerance = 1e-9;
  const Values exact = green(problem).green;
  problem.options.tolerance.reset();
  for (const double accuracy : {1e-2, 1e-4, 1e-7, 1e-10}) {
    problem.options.accuracy = accuracy;
    const GreenResults result = green(problem);
    const std::size_t elements = exact.size() / result.status.size();
    for (std::size_t block = 0; block < result.status.size(); ++block) {
      double norm = 0;
      double error = 0;
      for (std::size_t k = block * elements; k < (block + 1) * elements; ++k) {
        norm += std::norm(exact[k]);
        error += std::norm(result.green[k] - exact[k]);
      }
      EXPECT_EQ(result.status[block], Outcome::converged);
      EXPECT_LE(result.error_estimate[block], accuracy);
      EXPECT_LE(std::sqrt(error / std::max(1.0, norm)), accuracy) << "block " << block;
    }
  }
}

Values line(double from, double to, int points, double broadening) {
  Values energies;
  for (int k = 0; k < points; ++k)
    energies.emplace_back(from + (to - from) * k / (points - 1), broadening);
  return energies;
}

TEST(Accuracy, HoldsForCopperNearTheRealAxis) {
  expect_within_accuracy(copper(135, line(0.2, 0.9, 6, 0.016)));
  expect_within_accuracy(copper(87, line(0.2, 0.9, 6, 0.001)));
}

TEST(Accuracy, HoldsForWellsNearTheRealAxis) {
  expect_within_accuracy(well_crystal({Lattice::bcc, 5.5}, 2, 169, line(-0.3, 1.2, 12, 0.004)));
  expect_within_accuracy(well_crystal({Lattice::hcp, 5.0}, 2, 87, line(0.1, 1.2, 4, 0.002)));
}

// Below the band the first gains are small, and a loose accuracy ends before the larger ones show.
TEST(Accuracy, HoldsWhereTheGainGrowsLate) {
  GreenProblem problem = well_crystal({Lattice::bcc, 5.0966}, 2, 29, {{-0.17506, 0.0095}});
  problem.potentials.species[0].potentials = {SquareWell{-2.61555}};
  expect_within_accuracy(problem);
}

// Rounding makes this solve five times as long, and hides an error behind a small residual.
TEST(Accuracy, HoldsWhereSinglePrecisionLosesADirection) {
  GreenProblem problem = well_crystal({Lattice::hcp, 4.544265071947411}, 2, 198,
                                      {{0.9458721971588842, 0.006112339691963584}});
  problem.potentials.species[0].potentials = {SquareWell{-2.223824228929865}};
  problem.options.wall = Wall::hard;
  problem.options.sources = {0};
  const Values found = green(problem).green;
  problem.options.tolerance = 1e-9;
  const Values exact = green(problem).green;
  EXPECT_LE(distance(found, exact), 1e-7 * distance(exact, Values(exact.size())));
}

// Recurrences that are equal in exact arithmetic differ here.
TEST(Accuracy, HoldsInSinglePrecisionWhereTheResidualJumps) {
  GreenProblem problem = well_crystal({Lattice::sc, 4.296862796556519}, 2, 49,
                                      {{-0.000673503952992538, 0.027238255958599373}});
  problem.potentials.species[0].potentials = {SquareWell{-2.980850218246408}};
  problem.options.screening.cluster_sites = 19;
  problem.options.wall = Wall::hard;
  expect_within_accuracy(problem);
}

TEST(Accuracy, HoldsWhereTheLastResidualHasTenTimesTheGain) {
  const auto expect_for = [](GreenProblem problem, double well, int cluster_sites) {
    problem.potentials.species[0].potentials = {SquareWell{well}};
    problem.options.screening.cluster_sites = cluster_sites;
    problem.options.wall = Wall::hard;
    expect_within_accuracy(problem);
  };
  expect_for(well_crystal({Lattice::bcc, 5.221755095643438}, 1, 165,
                          {{0.4130569546128345, 0.064082417018992}}),
             -1.8514959872886656, 15);
  expect_for(well_crystal({Lattice::sc, 4.177275798909518}, 2, 184,
                          {{0.22264716151450276, 0.03612824619056861}}),
             -3.1132490190257087, 19);
}

TEST(Accuracy, HoldsWithTfqmr) {
  GreenProblem problem = well_crystal({Lattice::sc, 4.8}, 2, 123, line(0.1, 1.2, 5, 0.01));
  problem.options.method = Method::tfqmr;
  expect_within_accuracy(problem);
}

/// The applications at each energy. One more, near the real axis, rules out single precision.
std::vector<int> applications_in_double(GreenProblem problem) {
  problem.energies.points.emplace_back(-2, 0.001);
  std::vector<int> applications = green(problem).applications;
  applications.pop_back();
  return applications;
}

TEST(Accuracy, TakesLittleMoreThanHalfTheApplicationsOfTfqmr) {
  for (GreenProblem problem :
       {copper(381, {{0.65, 0.2}, {0.65, 0.05}, {0.65, 0.016}}), copper(959, {{0.65, 0.2}})}) {
    const std::vector<int> corrected = applications_in_double(problem);
    const std::vector<int> rounded = green(problem).applications;
    EXPECT_LE(std::accumulate(rounded.begin(), rounded.end(), 0),
              1.1 * std::accumulate(corrected.begin(), corrected.end(), 0));
    problem.options.method = Method::tfqmr;
    problem.options.tolerance = 1e-6;
    const GreenResults plain = green(problem);
    for (int k = 0; k < count(problem.energies.points); ++k)
      EXPECT_LE(corrected[k], 0.55 * plain.applications[k])
          << problem.options.zone_sites.value() << k;
  }
}

TEST(Scaling, GivesThePlainEquationsBlockInADBandForAFractionOfItsApplications) {
  GreenProblem problem = copper(381, {{0.65, 0.016}});
  const GreenResults scaled = green(problem);
  problem.options.tolerance = 1e-4;  // about the residual at which the first ends
  const GreenResults plain = green(problem);
  EXPECT_LT(distance(scaled.green, plain.green), 1e-6);
  EXPECT_NEAR(scaled.dos_error[0] / plain.dos_error[0], 1, 0.01);
  EXPECT_LT(scaled.applications[0], 0.7 * plain.applications[0]);
}

TEST(Accuracy, HoldsWithAWideClusterThinnedWithinAbsorbingWallsAlone) {
  for (const Wall wall : {Wall::absorbing, Wall::hard}) {
    GreenProblem problem = copper(135, {{0.3, 0.1}});
    problem.options.wall = wall;
    problem.options.screening = {32, 2.05, 79};
    const auto solve = [&] {
      GreenPlan plan(problem.structure, problem.options);
      const GreenResults results = plan.solve(problem.potentials, problem.energies);
      return std::pair(results.green, plan.effort().flops / results.applications[0]);
    };
    const auto [found, flops] = solve();
    problem.options.tolerance = 1e-9;
    const auto [exact, full_flops] = solve();
    EXPECT_LE(distance(found, exact), problem.options.accuracy);
    EXPECT_EQ(flops < 0.6 * full_flops, wall == Wall::absorbing) << flops / full_flops;
  }
}

}  // namespace
}  // namespace kokkr::test
