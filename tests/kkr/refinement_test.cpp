// Which sources are solved again, and with what.
#include <gmock/gmock.h>

#include <kokkr/green/allowance.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

using detail::Choice;
using detail::Choices;
using detail::Record;
using detail::Shortfall;
using testing::ElementsAre;
using testing::IsEmpty;

/// Four sources, and two energies that are allowed the same.
class Refining : public testing::Test {
 protected:
  static GreenProblem open_problem() {
    GreenProblem open = well_glass({2, 2, 1}, 1, 1, {{0.5, 0.1}, {0.5, 0.1}});
    open.options.zone_sites.reset();
    open.options.screening = {};
    open.options.sources.clear();
    open.energies.weights = {0.5, 0.5};
    return open;
  }

  /// With so many times its own allowance.
  Record record(int energy, int source, double error) const {
    Record made{0, energy, 0, source};
    made.zone_error = error * precision.allowed(made);
    made.settled = precision.settles(made);
    return made;
  }

  Choices refine(const Choice& choice, const std::vector<Shortfall>& shortfalls) {
    return refined(geometry, {{choice, {0, 1}}}, problem.energies, shortfalls, world);
  }

  GreenProblem problem = open_problem();
  detail::Geometry geometry{problem.structure, problem.options};
  detail::Precision precision{geometry, problem.potentials, problem.energies, 0.01};
  detail::Communicator world;
};

TEST_F(Refining, LetsAnEnergyHaveWhatTheOthersLeave) {
  detail::Allowance allowance(precision, problem.energies, 4, world);
  const std::vector<Shortfall> first =
      allowance.judge({record(0, 0, 0.2), record(1, 0, 1.7), record(0, 1, 0.5), record(1, 1, 3),
                       record(0, 2, 1.1), record(1, 2, 1.1)});
  ASSERT_EQ(first.size(), 3);
  EXPECT_EQ(std::pair(first[0].energy, first[0].source), std::pair(1, 1));
  EXPECT_NEAR(first[0].zone, 3 / 1.5, 1e-6);

  EXPECT_THAT(allowance.judge({record(1, 1, 1.4), record(0, 2, 0.8), record(1, 2, 1.1)}),
              IsEmpty());
  EXPECT_EQ(allowance.settled().size(), 6);
}

TEST_F(Refining, HoldsEachEnergyOfALineToItsOwnAllowance) {
  problem.energies.weights.clear();
  detail::Allowance allowance(precision, problem.energies, 4, world);
  EXPECT_EQ(allowance.judge({record(0, 0, 0.2), record(1, 0, 1.1)}).size(), 1);
}

TEST_F(Refining, GivesEachSourceTheZoneThatItNeeds) {
  const Choices next = refine({false, 19, 140}, {{1, 0, 2, 0}, {1, 2, 8, 0}});
  ASSERT_EQ(next.size(), 1);
  const auto& [choice, energies] = *next.begin();
  EXPECT_THAT(energies, ElementsAre(1));
  EXPECT_EQ(choice.cluster_sites, 19);
  EXPECT_THAT(choice.own.zones, ElementsAre(330, 140, 700, 140));

  const Choice last = refine(choice, {{1, 1, 2, 0}, {1, 3, 0.1, 2}}).begin()->first;
  EXPECT_EQ(last.cluster_sites, 45);
  EXPECT_EQ(last.zone_sites, 700);
  EXPECT_THAT(last.own.zones, ElementsAre(330, 330, 700, 140));
}

TEST_F(Refining, GrowsALargeZoneAsMuchAsItsErrorMustFall) {
  const Choices next =
      refine({false, 19, 1500}, {{1, 0, 1.2, 0}, {1, 1, 1.2, 0.4}, {1, 2, 3, 0}, {1, 3, 20, 0}});
  ASSERT_EQ(next.size(), 1);
  EXPECT_THAT(next.begin()->first.own.zones, ElementsAre(2200, 3200, 4700, 7000));
}

TEST_F(Refining, LeavesSmallZonesToAnEnergyThatOnlyAFewSourcesRaiseToAnothers) {
  const Choices next = refined(geometry, {{{false, 19, 140}, {0}}, {{false, 19, 330}, {1}}},
                               problem.energies, {{0, 2, 8, 0}, {1, 1, 2, 0}}, world);
  std::map<int, std::vector<int>> zones;
  for (const auto& [choice, energies] : next) {
    for (const int energy : energies) zones[energy] = choice.own.zones;
  }
  EXPECT_THAT(zones[0], ElementsAre(140, 140, 700, 140));
  EXPECT_THAT(zones[1], ElementsAre(330, 700, 330, 330));
}

TEST_F(Refining, WidensTheClustersOfAFewSourcesAloneUnlessThatFails) {
  const GreenProblem large = well_glass({5, 5, 5}, 1, 1, {});
  const detail::Geometry many(large.structure, open_problem().options);
  const auto next = [&](const Choice& choice, const std::vector<Shortfall>& shortfalls) {
    return refined(many, {{choice, {0}}}, problem.energies, shortfalls, world).begin()->first;
  };
  const Choice alone = next({false, 45, 140}, {{0, 7, 0, 2}});
  EXPECT_EQ(alone.cluster_sites, 45);
  EXPECT_EQ(alone.of_source(6).cluster_sites, 45);
  EXPECT_EQ(alone.of_source(7).cluster_sites, 60);
  EXPECT_EQ(next(alone, {{0, 7, 0, 2}}).cluster_sites, 60);

  const Choice all = next({false, 45, 140}, {{0, 7, 0, 2}, {0, 8, 0, 2}});
  EXPECT_EQ(all.cluster_sites, 60);
  EXPECT_TRUE(all.own.empty());

  const detail::Geometry chosen(many, many.given, with_choice(many, alone), alone.own);
  detail::Clusters clusters(chosen, 0);
  clusters.add({6, 7}, one_by_one);
  EXPECT_LE(clusters.of(6).images.size(), 45);
  EXPECT_GT(clusters.of(7).images.size(), 55);
}

TEST_F(Refining, GivesUpAnEnergyAtWhichOneSourceHasNoHope) {
  EXPECT_THAT(refine({false, 19, 140}, {{1, 0, 2, 0}, {1, 2, 1e9, 0}}), IsEmpty());
}

TEST(Refinement, HandsEachSourcesZonesToTheNextCall) {
  GreenProblem problem = well_glass({2, 2, 2}, 1, 1, {{0.4, 0.12}});
  problem.potentials.species[1].potentials = {SquareWell{3}};
  problem.options.zone_sites.reset();
  problem.options.screening = {};
  problem.options.method = Method::sqmr;
  detail::Communicator world;
  detail::Phases phases("test");
  detail::GreenSolver solver(problem.structure, problem.options,
                             detail::find_setting({}, world, phases));
  detail::Refinement refinement{0.005, 1e-7};
  const auto solve = [&] {
    detail::RecordStore store;
    solver.solve(problem.potentials, problem.energies, store, refinement);
    return std::pair(gather_results(solver, problem.potentials, problem.energies, store),
                     store.finished().size());
  };
  const auto [first, first_records] = solve();
  const auto [second, second_records] = solve();
  EXPECT_THAT(refinement.choices[0].own.zones, testing::SizeIs(8));
  EXPECT_GT(first_records, 8);
  EXPECT_EQ(second_records, 8);
  EXPECT_EQ(second.zone_sites, first.zone_sites);
  EXPECT_LT(distance(second.green, first.green), 1e-3);
}

}  // namespace
}  // namespace kokkr::test
