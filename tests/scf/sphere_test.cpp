#include <kokkr/material/equivalence.hpp>
#include <kokkr/material/functional.hpp>
#include <kokkr/material/lda.hpp>
#include <kokkr/material/sphere_states.hpp>
#include <kokkr/scf/madelung.hpp>

#include "support/errors.hpp"

namespace kokkr::test {
namespace {

using detail::pi;
using detail::Radial;
using detail::SphereMesh;
using testing::ElementsAre;

/// Of hydrogen's ground state, times a charge.
Radial exponential_cloud(const SphereMesh& mesh, double charge) {
  Radial u;
  for (const double r : mesh.r) u.push_back(charge * 4 * r * r * std::exp(-2 * r));
  return u;
}

TEST(Spheres, GiveTheHartreeEnergyOfHydrogen) {
  const SphereMesh mesh(14);
  const Radial u = exponential_cloud(mesh, 1);
  EXPECT_NEAR(mesh.integral(u), 1, 1e-9);
  EXPECT_NEAR(mesh.integral(u, mesh.hartree_potential(u)) / 2, 5.0 / 8, 1e-9);
  EXPECT_NEAR(mesh.at(mesh.derivative(u), 0.5), 2 / std::exp(1), 1e-8);
}

TEST(Spheres, HaveTheLevelsOfABareNucleus) {
  const SphereMesh mesh(3);
  const Radial none(SphereMesh::points);
  EXPECT_NEAR(detail::SphereStates(mesh, none, 30, false).core_level(1, 1).energy, -100, 1e-5);
  const double c = detail::speed_of_light;  // for s states the equation is Dirac's
  EXPECT_NEAR(detail::SphereStates(mesh, none, 79, true).core_level(0, 0).energy,
              c * c / 2 * (std::sqrt(1 - std::pow(158 / c, 2)) - 1), 1e-4);
  const detail::SphereStates empty(mesh, none, 0, false);
  using Edge = detail::SphereStates::Edge;
  std::vector<Edge> edges{Edge::bottom(0, 0), Edge::top(0, 0)};
  edges.insert(edges.end(), 7, Edge::top(1, 0));
  const std::vector<double> found = empty.band_edges(edges);
  EXPECT_NEAR(found[0], 0, 2e-4);
  EXPECT_NEAR(found[1], pi * pi / 9, 2e-4);
  EXPECT_NEAR(found.at(8), std::pow(4.493409 / 3, 2), 2e-4);  // the first zero of j_1
  EXPECT_THAT(detail::usual_core(79), ElementsAre(5, 4, 2, 1));
}

TEST(Functionals, HavePotentialsThatAreTheDerivativesOfTheirEnergies) {
  const SphereMesh mesh(6);
  Radial bump;
  for (const double r : mesh.r) bump.push_back(1e-4 * std::exp(-8 * std::pow(std::log(r), 2)));
  for (const char* name : {"lda", "PBE", "GGA_X_PBE_SOL + gga_c_pbe_sol"}) {
    const detail::Functional functional(name, 2);
    std::vector<Radial> u{exponential_cloud(mesh, 1), exponential_cloud(mesh, 2)};
    const double expected = 2 * mesh.integral(functional(mesh, u, 1).potentials[0], bump);
    detail::add_scaled(u[0], 1, bump);
    const double above = functional(mesh, u, 1).energy;
    detail::add_scaled(u[0], -2, bump);
    EXPECT_NEAR((above - functional(mesh, u, 1).energy) / expected, 1, 1e-5) << name;
  }
  const double density = 2 / pi * std::exp(-2 * mesh.r[200]);
  EXPECT_NEAR(
      detail::Functional("lda", 1)(mesh, {exponential_cloud(mesh, 2)}, 1).potentials[0][200],
      detail::lda(density).potential, 1e-10);
  EXPECT_THAT([] { detail::Functional("blue", 1); }, refuses("names of Libxc"));
  EXPECT_THAT([] { detail::Functional("HYB_GGA_XC_B3LYP", 1); }, refuses("no LDA or GGA"));
}

TEST(EquivalentSites, FollowTheSymmetryOfCrystalsAndSlabs) {
  const auto classes = [](const Structure& structure) {
    const std::vector<int> found = detail::equivalent_sites(detail::validated(structure));
    return 1 + *std::max_element(found.begin(), found.end());
  };
  Structure cube = make_structure({Lattice::sc, 5, 0, {4, 4, 4}});
  EXPECT_EQ(classes(cube), 1);
  cube.periodic[2] = false;
  EXPECT_EQ(classes(cube), 2);
  cube.periodic[2] = true;
  cube.species[0] = 1;
  EXPECT_EQ(classes(cube), 10);
  cube.positions[0] = {0.01, 0.02, 0.04};
  EXPECT_EQ(classes(cube), 64);
}

std::vector<double> madelung_of(const Structure& structure, const std::vector<double>& charges) {
  detail::Communicator world;
  detail::Phases phases("test");
  const detail::Setting setting = detail::find_setting({}, world, phases);
  return detail::Madelung(detail::Sites(detail::validated(structure)), setting)(charges);
}

TEST(Madelung, GivesTheConstantsOfCrystalsSheetsAndChains) {
  const Structure b2{{{{5, 0, 0}, {0, 5, 0}, {0, 0, 5}}}, {{0, 0, 0}, {2.5, 2.5, 2.5}}, {0, 1}};
  EXPECT_NEAR(madelung_of(repeated(b2, {1, 2, 3}), {1, -1})[1], 2 * 2.035361 / 5, 2e-6);
  const Structure sheet{
      {{{4, 4, 0}, {-4, 4, 0}, {}}}, {{0, 0, 0}, {4, 0, 0}}, {0, 1}, {true, true, false}};
  EXPECT_NEAR(madelung_of(sheet, {1, -1})[1], 2 * 1.6155426 / 4, 2e-6);
  const Structure chain{
      {{{}, {}, {0, 0, 8}}}, {{0, 0, 0}, {0, 0, 4}}, {0, 1}, {false, false, true}};
  EXPECT_NEAR(madelung_of(chain, {1, -1})[1], 2 * 2 * std::log(2) / 4, 2e-6);
}

TEST(Madelung, FeelsNoImagesAcrossAVacuum) {
  // Two sheets of opposite charge are a capacitor.
  const auto voltage = [](double gap) {
    const std::vector<double> v = madelung_of(
        {{{{4, 0, 0}, {0, 4, 0}, {}}}, {{0, 0, 0}, {0, 0, gap}}, {0, 1}, {true, true, false}},
        {1, -1});
    return v[0] - v[1];
  };
  EXPECT_NEAR(voltage(30) - voltage(20), 8 * pi * 10 / 16, 1e-5);

  Structure cluster = make_structure({Lattice::sc, 3, 0, {13, 13, 13}});
  cluster.periodic.fill(false);
  cluster.species.assign(cluster.sites(), 2);
  std::tie(cluster.species[0], cluster.species.back()) = std::pair(0, 1);
  const std::vector<double> v = madelung_of(cluster, {1, -1, 0});
  EXPECT_NEAR(v[1] - v[0], 4 / (36 * std::sqrt(3)), 2e-6);
}

}  // namespace
}  // namespace kokkr::test
