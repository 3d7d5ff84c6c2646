// The outside values are those of KKRhost (JuKKR), with the same spheres at 800 K.
#include <kokkr/scf/self_consistency.hpp>

#include "support/errors.hpp"

namespace kokkr::test {
namespace {

ScfOptions loosely(const char* functional = "lda") {
  ScfOptions options;
  options.functional = functional;
  options.tolerance = 2e-4;
  options.green.precision = 0.03;
  return options;
}

/// Aluminium and its neighbours are cheap at this temperature.
ScfOptions hot_and_small() {
  ScfOptions options;
  options.green.lmax = 1;
  options.temperature = 6000;
  options.tolerance = 1e-5;
  return options;
}

TEST(SelfConsistency, OfCopperIsKkrhosts) {
  const ScfResults copper =
      SelfConsistency(make_structure({Lattice::fcc, 6.7}), atoms_of({"Cu"}), loosely()).solve();
  ASSERT_TRUE(copper.converged());
  EXPECT_LE(copper.history.size(), 15U);
  EXPECT_NEAR(copper.total_energy, -3304.914561, 3e-4);
  EXPECT_NEAR(copper.fermi_energy, 0.695253, 2e-3);
  EXPECT_NEAR(copper.charges[0][2], 9.4971, 2e-3);
}

TEST(SelfConsistency, OfIronIsKkrhostsAndSoAreItsCouplings) {
  SelfConsistency loop(make_structure({Lattice::bcc, 5.4}), atoms_of({"Fe"}), loosely());
  const ScfResults iron = loop.solve();
  ASSERT_TRUE(iron.converged());
  EXPECT_NEAR(iron.total_energy, -2541.154689, 3e-4);
  EXPECT_NEAR(iron.moment(0), 2.254, 0.01);
  const ExchangeCouplings couplings = loop.exchange(iron, 5.5);
  ASSERT_EQ(couplings.pairs.size(), 14U);
  for (const ExchangeCouplings::Pair& pair : couplings.pairs)
    EXPECT_NEAR(pair.j, pair.distance < 5 ? 0.8451e-3 : 0.7296e-3, 5e-5);
  EXPECT_NEAR(couplings.curie_temperature, 2.0 / 3 * (8 * 0.8451e-3 + 6 * 0.7296e-3) / boltzmann,
              40);
}

TEST(SelfConsistency, OfARepeatedCellWithZonesIsThatOfItsPrimitiveCell) {
  ScfOptions options = hot_and_small();
  const ScfResults primitive =
      SelfConsistency(make_structure({Lattice::fcc, 7.6}), atoms_of({"Al"}), options).solve();
  options.green.method = Method::sqmr;
  const ScfResults zones =
      SelfConsistency(make_structure({Lattice::fcc, 7.6, 0, {3, 3, 3}}), atoms_of({"Al"}), options)
          .solve(primitive);
  ASSERT_TRUE(primitive.converged() && zones.converged());
  EXPECT_LT(zones.history[0].residual, 1e-3);
  EXPECT_EQ(zones.potentials.species.size(), 1U);
  EXPECT_NEAR(zones.total_energy / 27, primitive.total_energy, 1e-3);
}

TEST(SelfConsistency, LetsNoChargeSloshInALongCell) {
  Structure layers = make_structure({Lattice::fcc, 8, 0, {1, 1, 12}});
  std::fill_n(layers.species.begin(), 6, 1);
  ScfOptions options = hot_and_small();
  options.green.k_meshes = {{4, 4, 1}};
  const ScfResults results = SelfConsistency(layers, atoms_of({"Al", "Mg"}), options).solve();
  EXPECT_TRUE(results.converged());
  EXPECT_LE(results.history.size(), 14U);
  EXPECT_NEAR(std::accumulate(results.electrons.begin(), results.electrons.end(), 0.0), 6 * 25,
              1e-9);
  EXPECT_NEAR(results.electrons[2], 12, 0.02);
}

TEST(SelfConsistency, OfASlabDoesNotDependOnItsVacuum) {
  const auto solve = [](double height) {
    const Structure slab{
        {{{5.4, 0, 0}, {0, 5.4, 0}, {0, 0, height}}}, {{0, 0, 0}, {2.7, 2.7, 3.8}}, {0, 0}};
    ScfOptions options = hot_and_small();
    options.green.k_meshes = {{4, 4, 1}};
    return SelfConsistency(slab, atoms_of({"Al"}), options);
  };
  const ScfResults thin = solve(25).solve();
  const ScfResults thick = solve(60).solve(thin);
  ASSERT_TRUE(thin.converged() && thick.converged());
  EXPECT_NEAR(thin.total_energy, thick.total_energy, 1e-5);
  EXPECT_LE(thick.history.size(), 3U);
  EXPECT_THAT(thin.electrons[2],
              testing::AllOf(testing::Gt(0.1), testing::Lt(0.6)));  // they spill out
}

TEST(SelfConsistency, TakesAShallowCoreShellForValence) {
  ScfOptions options = hot_and_small();
  options.green.lmax = 2;
  options.max_iterations = 1;
  const auto p_shells = [&](double constant) {
    return SelfConsistency(make_structure({Lattice::bcc, constant}), atoms_of({"Cs"}), options)
        .solve()
        .core_shells[0][1];
  };
  EXPECT_EQ(p_shells(11.4), 4);
  EXPECT_EQ(p_shells(6.4), 3);
}

TEST(SelfConsistency, RefusesWhatCannotBeRight) {
  const auto attempt = [](const Potentials& species, const ScfOptions& options) {
    return [=] { SelfConsistency(make_structure({Lattice::fcc, 6.7}), species, options); };
  };
  EXPECT_THAT(attempt(atoms_of({"Cu"}), hot_and_small()), refuses("Cu has 3d electrons"));
  ScfOptions options;
  options.spins = 2;
  EXPECT_THAT(attempt(atoms_of({"Cu"}), options), refuses("no atom starts with a moment"));
  EXPECT_THAT(attempt({{{"Cu", {OverlappingAtom{}}, 2.3, 29}}}, {}), refuses("they must fill it"));
  EXPECT_THAT(attempt(atoms_of({"empty"}), {}), refuses("only empty spheres"));
}

}  // namespace
}  // namespace kokkr::test
