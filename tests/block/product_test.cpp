#include <gtest/gtest.h>

#include "support/device.hpp"

namespace kokkr::test {
namespace {

class Products : public testing::TestWithParam<Target> {
 protected:
  static double error(const System& system) {
    return distance(multiply(system, GetParam()), plain_product(system, system.x.values));
  }
};

TEST_P(Products, EqualThePlainOneForEveryBlockSize) {
  for (int size = 1; size <= max_block_size; ++size) {
    EXPECT_LT(error(random_system(size, {4, 2, size, size})), 1e-13) << size;
  }
}

TEST_P(Products, TakeBlocksThatAreNotSquare) {
  for (const int rows : {1, 7, 16, 33}) {
    for (const int columns : {1, 3, 8, 16, 17, 64}) {
      EXPECT_LT(error(random_system(rows + columns, {5, 3, rows, columns})), 1e-13)
          << rows << " x " << columns;
    }
  }
}

TEST_P(Products, TakeManySourcesAndLongRows) {
  EXPECT_LT(error(random_system(1, {9, 300, 3, 2})), 1e-13);
  EXPECT_LT(error(random_system(2, {220, 2, 16, 16})), 1e-13);
}

TEST_P(Products, UseSharedBlocksAndEachSourcesMember) {
  std::mt19937 random(5);
  System system = random_system(5, {10, 6, 16, 16});
  for (int k = 0; k < system.a.pattern.blocks(); ++k) system.sharing.stored_block.push_back(k % 7);
  system.sharing.members = 3;
  system.member = {2, 2, 0, 1, 0, 2};
  system.a.values = random_values(random, std::size_t{3} * 7 * 16 * 16);
  EXPECT_LT(error(system), 1e-12);
}

TEST_P(Products, GiveZeroForEmptyRowsAndPassOverEmptyZones) {
  System system = random_system(1, {3, 3, 2, 2});
  system.a = {BlockPattern(3, 3, {0, 0, 1}, {2}), 2, 2, {1, 2, 3, 4}};
  system.x = {BlockPattern(3, 3, {0, 1, 2, 3}, {0, 0, 0}), 2, 2, Values(12, 1)};
  EXPECT_EQ(multiply(system, GetParam()), (Values{0, 0, 0, 0, 3, 3, 7, 7, 0, 0, 0, 0}));
}

INSTANTIATE_TEST_SUITE_P(Tiles, Products, testing::ValuesIn(all_targets()),
                         [](const auto& info) { return name(info.param); });

}  // namespace
}  // namespace kokkr::test
