// Voronoi cells, empty spheres and vacua.
#include <gmock/gmock.h>

#include <kokkr/material/holes.hpp>
#include <kokkr/material/voronoi.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

Structure diamond_lattice() {
  Structure structure = make_structure({Lattice::fcc, 10.26});
  structure.positions.push_back({2.565, 2.565, 2.565});
  structure.species.push_back(0);
  return structure;
}

TEST(VoronoiCells, FillADisorderedCell) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> anywhere(0, 10);
  Structure structure{{{{10, 0, 0}, {0, 10, 0}, {0, 0, 10}}}, {}, {}};
  for (int site = 0; site < 40; ++site)
    structure.positions.push_back({anywhere(random), anywhere(random), anywhere(random)});
  const detail::NeighbourSearch search(structure);
  double volume = 0;
  for (int site = 0; site < 40; ++site)
    volume += detail::VoronoiCell(search.within(site, 12)).volume;
  EXPECT_NEAR(volume, 1000, 1e-6);
}

Structure cuboctahedron() {
  Structure cluster{{}, {}, std::vector<int>(13), {false, false, false}};
  const Structure crystal = make_structure({Lattice::fcc, 6.82});
  for (const detail::Neighbour& atom : detail::NeighbourSearch(crystal).at_most(0, 13))
    cluster.positions.push_back(atom.displacement);
  return detail::validated(cluster);
}

/// Four layers of fcc (111) that straddle the cell's face.
Structure layers_in(double vacuum) {
  Structure slab{
      {{{4.82, 0, 0}, {2.41, 4.174, 0}, {0, 0, 3 * 3.936 + vacuum}}}, {}, std::vector<int>(4)};
  for (int layer = 0; layer < 4; ++layer)
    slab.positions.push_back(
        {2.41 * layer, 1.3913 * layer, 3.936 * (layer - 1) + (layer == 0 ? slab.cell[2].z : 0)});
  return slab;
}

Structure shaken(Structure structure, double amplitude) {
  for (int site = 0; site < structure.sites(); ++site)
    structure.positions[site] =
        structure.positions[site] + amplitude * Vector3{std::sin(1.0 + site * site),
                                                        std::sin(2.3 * site), std::cos(5.1 * site)};
  return structure;
}

GreenProblem filled_with_copper(const Structure& structure) {
  GreenProblem problem;
  problem.structure = structure;
  problem.potentials.species = {{"Cu", {OverlappingAtom{}}, 0, 29}};
  fill_space(problem.structure, problem.potentials);
  problem.options.sources = detail::first_numbers(structure.sites());
  problem.options.lmax = 1;
  problem.energies.points = {{0.4, 0.1}};
  return problem;
}

TEST(Spheres, FillTheVolume) {
  for (const Structure& structure :
       {make_structure({Lattice::sc, 5}), make_structure({Lattice::hcp, 5, 1.7}), diamond_lattice(),
        shaken(make_structure({Lattice::bcc, 6, 0, {3, 2, 2}}), 0.3)}) {
    const GreenProblem problem = filled_with_copper(structure);
    double volume = 0;
    for (const int species : problem.structure.species)
      volume += 4 * pi / 3 * std::pow(problem.potentials.species[species].radius, 3);
    EXPECT_NEAR(volume / structure.volume(), 1, 1e-9);
  }
}

TEST(Holes, AreThoseThatACrystallographerWouldFill) {
  for (const Lattice lattice : {Lattice::fcc, Lattice::bcc, Lattice::sc, Lattice::hcp})
    EXPECT_THAT(detail::find_holes(make_structure({lattice, 6}), true), testing::IsEmpty());
  EXPECT_EQ(detail::find_holes(diamond_lattice(), true).size(), 2);

  Structure vacancy = make_structure({Lattice::fcc, 6.82, 0, {3, 3, 3}});
  const Vector3 lost = vacancy.positions.back();
  vacancy.positions.pop_back();
  const std::vector<detail::Hole> holes = detail::find_holes(vacancy, true);
  ASSERT_EQ(holes.size(), 1);
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(std::remainder(dot(vacancy.reciprocal(axis), holes[0].position - lost), 1), 0,
                1e-9);
}

TEST(Holes, DoNotDependOnTheOrderOfTheThreads) {
  const auto backwards = [](int tasks, const std::function<void(int)>& work) {
    while (tasks-- > 0) work(tasks);
  };
  const std::vector<detail::Hole> usual = detail::find_holes(layers_in(30), true);
  const std::vector<detail::Hole> other = detail::find_holes(layers_in(30), true, backwards);
  ASSERT_FALSE(usual.empty());
  ASSERT_EQ(other.size(), usual.size());
  for (std::size_t k = 0; k < usual.size(); ++k)
    EXPECT_EQ(length(other[k].position - usual[k].position), 0);
}

TEST(Holes, OfASurfaceAreTwoMoreLayers) {
  const Structure slab = filled_with_copper(layers_in(30)).structure;
  EXPECT_EQ(slab.sites(), 8);
  EXPECT_EQ(slab.fringe, 2);
  EXPECT_THAT(slab.periodic, testing::ElementsAre(true, true, false));
}

TEST(Shells, StayWholeWhenAtomsMoveALittle) {
  const Structure iron = shaken(make_structure({Lattice::bcc, 5.42, 0, {3, 3, 3}}), 2e-4);
  const detail::NeighbourSearch search(iron);
  for (int site = 0; site < iron.sites(); ++site) {
    EXPECT_EQ(search.at_least(site, 13).size(), 15);
    EXPECT_EQ(search.at_most(site, 50).size(), 27);
    EXPECT_EQ(search.at_most(site, 1000).size(), 965);
  }
}

TEST(Geometry, OfAClusterKeepsItsSymmetryAndIgnoresWhatIsTinyOrFar) {
  const GreenResults plain = green(filled_with_copper(cuboctahedron()));
  for (int atom = 2; atom < 13; ++atom)
    EXPECT_NEAR(plain.total_dos(0, atom) / plain.total_dos(0, 1), 1, 1e-6);

  Structure with_stray = cuboctahedron();
  with_stray.positions.push_back({40, 3, 1});
  with_stray.species.push_back(0);
  for (const Structure& structure : {shaken(cuboctahedron(), 2e-4), with_stray}) {
    const GreenResults result = green(filled_with_copper(structure));
    for (int atom = 0; atom < 13; ++atom)
      EXPECT_NEAR(result.total_dos(0, atom) / plain.total_dos(0, atom), 1, 1e-3);
  }
}

TEST(Geometry, OfASlabIgnoresItsVacuum) {
  const GreenResults thin = green(filled_with_copper(layers_in(16)));
  EXPECT_NEAR(thin.total_dos(0, 0) / thin.total_dos(0, 3), 1, 1e-3);
  EXPECT_LT(
      distance(as_complex(thin.dos), as_complex(green(filled_with_copper(layers_in(60))).dos)),
      1e-8);
}

}  // namespace
}  // namespace kokkr::test
