#include <gmock/gmock.h>

#include <kokkr/kkr/contour.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

GreenProblem with_contour(double fermi) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 2, 19, {});
  problem.contour = {{}, fermi, {}, 2400};
  return problem;
}

TEST(Contour, FillsALevelAsTheFermiFunctionDoes) {
  const Contour contour{-0.5, 0.6, {}, 800, {20, 60, 16}, 10};
  const Energies energies = detail::lay_contour(contour, 0.6, 0.01);
  ASSERT_EQ(energies.size(), 20 + 60 + 16 + 10);
  for (const double level : {-1.0, 0.1, 0.59, 0.6, 0.615, 0.9}) {
    Scalar sum = 0;
    for (int k = 0; k < energies.size(); ++k)
      sum += energies.weights[k] / (energies.points[k] - level);
    const double filled = level < -0.5 ? 0 : 1 / (std::exp((level - 0.6) / (boltzmann * 800)) + 1);
    EXPECT_NEAR(-sum.imag() / pi, filled, 1e-9) << level;
  }
}

TEST(Contour, OfAnArcFillsLevelsWithFewerPointsAtAnyTemperature) {
  for (const double temperature : {100, 800, 4000, 20000}) {
    const Contour contour{-0.3, {}, {}, temperature};
    const Energies energies = detail::ArcContour::sized(contour, 0.6, 1e-3).lay(contour, 0.6);
    EXPECT_LT(energies.size(), detail::lay_contour(contour, 0.6, 1e-3).size());
    for (const double level : {-2.0, -0.4, -0.2, 0.1, 0.4, 0.59, 0.6, 0.615, 0.9, 3.0}) {
      Scalar sum = 0;
      for (int k = 0; k < energies.size(); ++k)
        sum += energies.weights[k] / (energies.points[k] - level);
      const double filled =
          level < -0.3 ? 0 : 1 / (std::exp((level - 0.6) / (boltzmann * temperature)) + 1);
      EXPECT_NEAR(-sum.imag() / pi, filled, 1e-3 / 20) << temperature << " K, " << level;
    }
  }
}

TEST(Contour, GivesADensityThatHoldsTheCharge) {
  for (const bool relativistic : {false, true}) {
    GreenProblem problem = with_contour(0.6);
    problem.potentials.relativistic = relativistic;
    const GreenResults result = green(problem);
    const double radius = problem.potentials.species[0].radius;
    const std::vector<double> r = detail::logarithmic_mesh(1e-5 * radius, radius, 257);
    double charge = 0;
    for (int i = 1; i < 257; ++i)
      charge += std::log(r[1] / r[0]) / 3 * (i == 256 ? 1 : 2 + 2 * (i % 2)) * 4 * pi *
                std::pow(r[i], 3) * result.density[0][i];
    EXPECT_GT(charge, 1);
    EXPECT_NEAR(charge / result.charge(0), 1, 1e-4);
  }
}

TEST(Contour, SolvesEachSpinByItself) {
  GreenProblem problem = with_contour(0.6);
  problem.contour.value().bottom = -2.5;
  const double deep = green(problem).charge(0);
  problem.potentials.species[0].potentials = {SquareWell{-2.0}};
  const double shallow = green(problem).charge(0);
  problem.potentials.species[0].potentials.emplace_back(SquareWell{-2.7});
  problem.potentials.spins = 2;
  const GreenResults both = green(problem);
  EXPECT_GT(deep, shallow + 0.5);
  EXPECT_NEAR(std::accumulate(both.charges[0].begin(), both.charges[0].end(), 0.0), shallow / 2,
              1e-6);
  EXPECT_NEAR(std::accumulate(both.charges[1].begin(), both.charges[1].end(), 0.0), deep / 2, 1e-6);
}

TEST(Contour, FindsTheFermiLevelFromEitherSide) {
  const double electrons = green(with_contour(0.3)).electrons;
  for (const double guess : {-0.3, 0.9}) {
    GreenProblem problem = with_contour(guess);
    problem.contour.value().electrons = electrons;
    const GreenResults result = green(problem);
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.electrons, electrons, 1e-6);
    EXPECT_NEAR(result.energies.fermi, 0.3, 1e-5);
  }
}

}  // namespace
}  // namespace kokkr::test
