#include <set>

#include <gmock/gmock.h>

#include <kokkr/material/neighbours.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

using detail::NeighbourSearch;

std::set<int> shell_sizes(const Crystal& crystal, int limit) {
  const Structure structure = make_structure(crystal);
  const NeighbourSearch search(structure);
  std::set<int> sizes;
  for (int sites = 1; sites <= limit; ++sites)
    sizes.insert(count(search.at_most(structure.sites() - 1, sites)));
  return sizes;
}

TEST(Neighbours, ComeInWholeShells) {
  using testing::ElementsAre;
  EXPECT_THAT(shell_sizes({Lattice::fcc, 6.7}, 135), ElementsAre(1, 13, 19, 43, 55, 79, 87, 135));
  EXPECT_THAT(shell_sizes({Lattice::bcc, 5.4, 1, {3, 1, 2}}, 65),
              ElementsAre(1, 9, 15, 27, 51, 59, 65));
  EXPECT_THAT(shell_sizes({Lattice::sc, 4.8, 1, {5, 5, 5}}, 57), ElementsAre(1, 7, 19, 27, 33, 57));
  EXPECT_THAT(shell_sizes({Lattice::hcp, 6.0}, 57), ElementsAre(1, 13, 19, 21, 39, 51, 57));
}

TEST(Neighbours, AtLeastRoundsUp) {
  const Structure structure = make_structure({Lattice::bcc, 5.4});
  const NeighbourSearch search(structure);
  EXPECT_EQ(count(search.at_least(0, 13)), 15);
  EXPECT_NEAR(search.nearest_distance(0), 5.4 * std::sqrt(0.75), 1e-12);
}

TEST(Neighbours, EqualABruteForceSearchInASkewedCell) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> anywhere(-12, 12);
  Structure structure{{{{9, 0, 0}, {7, 6, 0}, {-3, 2, 14}}}, {}, {}};
  for (int site = 0; site < 60; ++site)
    structure.positions.push_back({anywhere(random), anywhere(random), anywhere(random)});
  const NeighbourSearch search(structure);
  constexpr int cells = 21;
  for (const int centre : {0, 17, 59}) {
    std::set<Image> expected;
    for (int k = 0; k < 60 * cells * cells * cells; ++k) {
      const int t = k / 60;
      const Image image{k % 60, {t % cells - 10, t / cells % cells - 10, t / cells / cells - 10}};
      if (length(structure.position(image) - structure.positions[centre]) <= 11)
        expected.insert(image);
    }
    std::vector<Image> found;
    for (const auto& neighbour : search.within(centre, 11)) found.push_back(neighbour.image);
    EXPECT_EQ(found.front(), (Image{centre, {0, 0, 0}}));
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, std::vector<Image>(expected.begin(), expected.end()));
  }
}

TEST(Neighbours, InABallAreThoseOfTheWholeShells) {
  const Structure crystal = make_structure({Lattice::fcc, 6.7, 1, {4, 4, 4}});
  Structure shaken = crystal;
  for (int site = 0; site < shaken.sites(); ++site)
    shaken.positions[site].x += 0.01 * std::sin(site * site);
  const Structure free =
      detail::validated({{}, shaken.positions, shaken.species, {false, false, false}});
  for (const Structure* structure : {&crystal, &std::as_const(shaken), &free}) {
    const NeighbourSearch search(*structure);
    for (const int sites : {1, 12, 13, 50, 64, 200}) {
      std::multiset<int> exact;
      for (const auto& neighbour : search.at_most(5, sites)) exact.insert(neighbour.image.site);
      const std::vector<int> found = search.ball_of(5, sites).sites;
      const std::multiset<int> ball(found.begin(), found.end());
      EXPECT_TRUE(std::includes(ball.begin(), ball.end(), exact.begin(), exact.end())) << sites;
      EXPECT_LE(count(ball), structure == &crystal ? count(exact) : sites);
    }
  }
}

TEST(RandomAlloys, HaveTheirConcentrationsAndDependOnTheSeed) {
  const std::vector<int> species = random_alloy(101, {0.7, 0.25, 0.05}, 1);
  EXPECT_EQ(std::count(species.begin(), species.end(), 0), 71);
  EXPECT_EQ(std::count(species.begin(), species.end(), 2), 5);
  EXPECT_EQ(species, random_alloy(101, {0.7, 0.25, 0.05}, 1));
  EXPECT_NE(species, random_alloy(101, {0.7, 0.25, 0.05}, 2));
}

}  // namespace
}  // namespace kokkr::test
