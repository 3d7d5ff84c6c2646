// One plan, called again and again.
#include <kokkr/input/commands.hpp>

#include "support/crystals.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

void expect_same_bits(const GreenResults& a, const GreenResults& b) {
  EXPECT_TRUE(a.converged);
  EXPECT_EQ(a.green, b.green);
  EXPECT_EQ(a.off_diagonal, b.off_diagonal);
  EXPECT_EQ(a.dos, b.dos);
  EXPECT_EQ(a.applications, b.applications);
  EXPECT_EQ(a.phase_shifts, b.phase_shifts);
  EXPECT_EQ(a.charges, b.charges);
  EXPECT_EQ(a.density, b.density);
}

Potentials deeper(Potentials potentials) {
  potentials.species[0].potentials = {SquareWell{-3.1}};
  potentials.species[1].radius = 1.9;
  return potentials;
}

Execution in_small_batches() {
  Execution execution;
  execution.memory = 2e6;
  return execution;
}

TEST(GreenPlan, BuildsNoGeometryForOtherPotentialsAndEqualsAFreshPlan) {
  const Contour contour{-3.2, 0.5, {}, 2000, {2, 2, 1}, 1};
  GreenProblem zones = well_glass({3, 3, 2}, 1, 30, {});
  zones.options.off_diagonal_sites = 2;
  GreenProblem mesh = well_glass({3, 1, 1}, 1, 1, {});
  mesh.options.k_meshes = {{1, 3, 4}};
  mesh.options.method = Method::sqmr;
  for (const GreenProblem& problem : {zones, mesh}) {
    for (const Execution& execution : {Execution{}, in_small_batches()}) {
      GreenPlan plan(problem.structure, problem.options, execution);
      const GreenResults first = plan.solve(problem.potentials, contour);
      const GreenEffort before = plan.effort();
      const GreenResults second = plan.solve(deeper(problem.potentials), contour);

      EXPECT_GT(before.zones * before.planned_batches * before.solved_clusters, 0);
      EXPECT_EQ(plan.effort().zones, before.zones);
      EXPECT_EQ(plan.effort().planned_batches, before.planned_batches);
      EXPECT_EQ(plan.effort().solved_clusters, before.solved_clusters);
      EXPECT_EQ(plan.effort().batches, 2 * before.batches);
      EXPECT_GT(std::abs(second.electrons - first.electrons), 0.01);
      expect_same_bits(second, GreenPlan(problem.structure, problem.options, execution)
                                   .solve(deeper(problem.potentials), contour));
    }
  }
}

TEST(GreenPlan, GivesTheSameBitsWithAnyCacheAndAfterAnyCall) {
  const GreenProblem problem = well_glass({3, 3, 2}, 1, 30, {{0.3, 0.4}, {0.5, 0.3}});
  const GreenResults expected = green(problem);
  Potentials magnetic = deeper(problem.potentials);
  magnetic.spins = 2;
  for (const double bytes : {0.0, 1e5, 1e9}) {
    Execution execution;
    execution.cache_bytes = bytes;
    GreenPlan plan(problem.structure, problem.options, execution);
    plan.solve(magnetic, {{{0.5, 0.3}, {0.1, 0.5}, {0.7, 0.6}}});
    const double solved = plan.effort().solved_clusters;
    expect_same_bits(plan.solve(problem.potentials, problem.energies), expected);
    if (bytes != 1e5) {
      EXPECT_EQ(plan.effort().solved_clusters - solved, bytes == 0 ? 36 : 18);
    }
  }
}

TEST(GreenPlan, ServesAgainAfterACallThatFailed) {
  const GreenProblem problem = well_glass({3, 3, 2}, 1, 30, {{0.3, 0.4}});
  Execution execution = in_small_batches();
  bool cancels = true;
  execution.progress = [&](double done) {
    if (cancels && done > 0.5) throw std::runtime_error("cancelled");
  };
  GreenPlan plan(problem.structure, problem.options, execution);
  EXPECT_THAT([&] { plan.solve(deeper(problem.potentials), problem.energies); },
              testing::ThrowsMessage<std::exception>(testing::StrEq("cancelled")));
  cancels = false;
  expect_same_bits(plan.solve(problem.potentials, problem.energies), green(problem));
}

// The first energy has a zone of 60 sites, and the second one of 330 or more.
TEST(GreenPlan, WeighsItsProgressByTheWork) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 0, 0, {{-0.5, 1}, {0.6, 0.05}});
  problem.options.zone_sites.reset();
  problem.options.method = Method::sqmr;
  std::vector<double> seen;
  Execution execution;
  execution.progress = [&](double done) { seen.push_back(done); };
  GreenPlan(problem.structure, problem.options, execution)
      .solve(problem.potentials, problem.energies);
  ASSERT_FALSE(seen.empty());
  EXPECT_LT(seen.front(), 0.03);
  EXPECT_THAT(seen.back(), testing::AllOf(testing::Gt(0.3), testing::Le(1)));
}

TEST(GreenPlan, SumsItsResultsOverLAndSpins) {
  GreenProblem problem = well_glass({2, 1, 1}, 1, 14, {});
  problem.contour = {-3.2, 0.5, {}, 2000, {2, 2, 1}, 1};
  const GreenResults one = green(problem);
  problem.potentials.spins = 2;
  const GreenResults two = green(problem);
  EXPECT_NEAR(two.charge(0) + two.charge(1) + two.interstitial_charge, one.electrons, 1e-12);
  EXPECT_NEAR(two.total_dos(3, 1), one.dos[(3 * 2 + 1) * 2] + one.dos[(3 * 2 + 1) * 2 + 1], 1e-12);
}

std::string error_of(const std::function<void()>& work) try {
  work();
  return "no error";
} catch (const InputError& error) {
  return error.what();
}

TEST(GreenPlan, RefusesInTheWordsOfTheInputFile) {
  const std::string input =
      "structure = { lattice = 'fcc', constant = 6.8, species = 'A' }\n"
      "species.A = { well = -2, radius = 2 }\nkkr = { lmax = 1 }\nenergies.points = [[0.5, 0.1]]\n";
  struct Case {
    const char *from, *to;
    int line;
    std::function<void(GreenProblem&)> spoil;
  };
  const Case cases[] = {
      {"'A' }", "'A', sources = [0, 0] }", 1,
       [](auto& p) {
         p.options.sources = {0, 0};
       }},
      {"radius = 2", "radius = 4", 2, [](auto& p) { p.potentials.species[0].radius = 4; }},
      {"well = -2", "well = nan", 2,
       [](auto& p) { p.potentials.species[0].potentials = {SquareWell{NAN}}; }},
      {"lmax = 1", "lmax = 8", 3, [](auto& p) { p.options.lmax = 8; }},
      {"lmax = 1", "spins = 3", 3, [](auto& p) { p.potentials.spins = 3; }},
      {"lmax = 1", "barrier_radius = 9", 3,
       [](auto& p) { p.options.screening.barrier_radius = 9; }},
      {"lmax = 1", "k_mesh = [2, 4]", 3,
       [](auto& p) {
         p.options.k_meshes = {{2, 2, 2}, {4, 4, 4}};
       }},
      {"0.5, 0.1", "0.5, -0.1", 4,
       [](auto& p) {
         p.energies.points = {{0.5, -0.1}};
       }},
      {"points = [[0.5, 0.1]]", "contour = { bottom = 0, fermi = 0.1 }", 4, [](auto& p) {
         p.contour = Contour{0, 0.1};
       }}};
  for (const Case& bad : cases) {
    GreenProblem problem = io::parse_green_input({"in.toml", input}).problem;
    bad.spoil(problem);
    EXPECT_EQ(error_of([&] {
                io::parse_green_input({"in.toml", replaced(input, bad.from, bad.to)});
              }),
              fmt::format("in.toml:{}: {}", bad.line, error_of([&] { green(problem); })));
  }
}

TEST(GreenPlan, RefusesWhatNoFileCouldSay) {
  const std::pair<std::function<void(GreenProblem&)>, const char*> cases[] = {
      {[](auto& p) { p.structure = {}; }, "structure has 0 sites"},
      {[](auto& p) { p.structure.species.clear(); }, "needs a species"},
      {[](auto& p) { p.structure.positions[1].y = NAN; }, "reaches beyond"},
      {[](auto& p) { p.structure.positions[1] = p.structure.positions[0]; }, "sites 0 and 1"},
      {[](auto& p) { p.potentials.species.pop_back(); }, "the structure has 2 species"},
      {[](auto& p) { p.potentials.species[1].potentials.clear(); }, "species.B has no potential"},
      {[](auto& p) { p.potentials.species[1].potentials = {OverlappingAtom{}}; },
       "needs an atomic_number"},
      {[](auto& p) {
         p.potentials.species[0].potentials = {RadialTable{{1, 2, 3}, {1, 2, 3}}};
       },
       "at least 4"},
      {[](auto& p) {
         p.potentials.species[0].potentials = {RadialTable{{1, 3, 2, 4}, {1, 2, 3, 4}}};
       },
       "do not ascend"},
      {[](auto& p) {
         p.energies.weights = {1, 2};
       },
       "energies.weights"},
      {[](auto& p) { p.energies = {}; }, "has 0 entries"}};
  for (const auto& entry : cases) {
    GreenProblem problem = well_glass({3, 1, 1}, 0, 13, {{0.3, 0.4}});
    entry.first(problem);
    EXPECT_THAT([&] { green(problem); }, refuses(entry.second));
  }
}

}  // namespace
}  // namespace kokkr::test
