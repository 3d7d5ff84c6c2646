// Barriers that are fitted to the structure.
#include "support/crystals.hpp"
#include "support/errors.hpp"

namespace kokkr::test {
namespace {

/// Of the first site's block, from that of an unscreened solve on the same mesh.
double screening_error(GreenProblem problem, const Screening& screening) {
  problem.options.k_meshes = {{4, 4, 4}};
  problem.options.sources = {0};
  problem.options.screening = {};
  const GreenResults exact = green(problem);
  problem.options.screening = screening;
  return distance(green(problem).green, exact.green);
}

/// Of the first site's cluster, as a part of the density of states.
double estimate(const GreenProblem& problem, Scalar energy) {
  const detail::Geometry geometry(problem.structure, problem.options);
  detail::Clusters clusters(geometry, 0);
  clusters.add({0}, one_by_one);
  detail::ReferenceSystem reference(clusters, geometry.options, 0);
  const detail::Row row =
      build_rows(reference, {0}, problem.potentials, {{0, 0, energy, 0, 1, 0}}, one_by_one)[0][0];
  return detail::OwnValues(row, geometry.options.block_size()).cluster_error();
}

TEST(FittedBarriers, ScreenFarBetterThanBarriersOfOneRadius) {
  const Values energy{{0.6, 0.1}};
  for (const GreenProblem& problem :
       {well_crystal({Lattice::fcc, 6.82}, 3, 1, energy),
        well_crystal({Lattice::bcc, 5.4}, 3, 1, energy),
        well_crystal({Lattice::hcp, 4.8}, 2, 1, energy), well_glass({2, 2, 1}, 2, 1, energy)}) {
    EXPECT_LT(screening_error(problem, {{}, {}, 19, true}),
              screening_error(problem, {{}, {}, 19}) / 5);
  }
}

TEST(FittedBarriers, HaveAnErrorThatTheLeakForetells) {
  for (const int lmax : {1, 2, 3}) {
    GreenProblem problem =
        well_crystal({Lattice::bcc, 5.4}, lmax, 1, energy_line(0.2, 0.8, 4, 0.2).points);
    problem.options.k_meshes = {{14, 14, 14}};
    problem.options.screening = {};
    const GreenResults exact = green(problem);
    problem.options.screening = {{}, {}, 15, true};
    const GreenResults screened = green(problem);
    double error = 0;
    double foretold = 0;
    for (int energy = 0; energy < 4; ++energy) {
      error += std::abs(screened.total_dos(energy, 0) - exact.total_dos(energy, 0));
      foretold += estimate(problem, problem.energies.points[energy]) * exact.total_dos(energy, 0);
    }
    EXPECT_LT(error, foretold) << lmax;
    EXPECT_GT(error, foretold / 20) << lmax;
  }
}

TEST(ASourcesOwnCluster, IsRefusedIfItOutgrowsTheMemory) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 6, 1, {{0.6, 0.1}});
  problem.options.screening = {{}, {}, 13};
  const detail::Geometry usual(problem.structure, problem.options);
  const detail::Geometry geometry(usual, usual.all, usual.options, {{}, {20000}});  // 30 TB
  detail::Clusters clusters(geometry, 0);
  clusters.add({0}, one_by_one);
  const detail::BarrierTable table(clusters, {0}, problem.energies.points, one_by_one);
  detail::ReferenceSystem reference(clusters, geometry.options, 0);
  EXPECT_THAT([&] { reference.screen(table, one_by_one); },
              testing::ThrowsMessage<ResourceError>(testing::HasSubstr("one screening cluster")));
}

TEST(FittedBarriers, FollowTheEnergyWithoutAJumpAndScaleWithTheLattice) {
  const auto radii = [](double constant, double wave_number) {
    const detail::Sites sites(make_structure({Lattice::fcc, constant}));
    return as_complex(
        detail::BarrierFit(sites.search, 1, 1, 19).at(std::pow(wave_number / constant, 2)));
  };
  EXPECT_LT(distance(radii(6, 5), radii(9, 5)), 1e-12);
  for (int step = 0; step < 20; ++step)
    EXPECT_LT(distance(radii(6, 6 + 0.35 * step), radii(6, 6.35 + 0.35 * step)), 0.1) << step;
}

TEST(FittedBarriers, ServeALoneAtom) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 2, 1, {{0.4, 0.1}});
  problem.structure.periodic.fill(false);
  problem.options.screening = {};
  const GreenResults direct = green(problem);
  problem.options.screening = {{}, {}, 19, true};
  problem.options.method = Method::sqmr;
  EXPECT_LT(distance(as_complex(green(problem).dos), as_complex(direct.dos)), 1e-9);
}

TEST(FittedBarriers, ExcludeAHeightOrARadius) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 1, 19, {{0.4, 0.1}});
  for (const Screening& screening : {Screening{8, {}, 19, true}, Screening{{}, 2, 19, true}}) {
    problem.options.screening = screening;
    EXPECT_THAT([&] { green(problem); }, refuses("fitted_barriers leaves no place"));
  }
}

}  // namespace
}  // namespace kokkr::test
