#include <kokkr/block/pattern.hpp>

#include "support/device.hpp"
#include "support/errors.hpp"

namespace kokkr::test {
namespace {

TEST(Pattern, TakesEitherBaseUnsortedColumnsEmptyRowsAndAShortRowPointer) {
  const BlockPattern from_zero(4, 3, {0, 2, 2, 3, 3}, {2, 0, 1});
  EXPECT_EQ(from_zero, BlockPattern(4, 3, {1, 3, 3, 4}, {3, 1, 2}, 1));
  EXPECT_NE(from_zero, BlockPattern(4, 3, {0, 2, 2, 3, 3}, {0, 2, 1}));
  EXPECT_THAT(from_zero.column(), testing::ElementsAre(2, 0, 1));
}

TEST(Pattern, NamesThePlaceOfAnErrorInTheCallersBase) {
  EXPECT_THAT(
      [] {
        BlockPattern(2, 2, {1, 2, 4}, {1, 2, 2}, 1);
      },
      refuses("row 2 has column 2 twice"));
  EXPECT_THAT(
      [] {
        BlockPattern(2, 2, {0, 1, 2}, {0, 2});
      },
      refuses("row 1 has column 2, outside 0 to 1"));
  EXPECT_THAT([] { BlockPattern(2, 2, {1, 2, 3}, {0, 1}, 1); }, refuses("row 1 has column 0"));
  EXPECT_THAT([] { BlockPattern(2, 2, {0, 2, 1}, {0}); }, refuses("falls from 2 to 1 in row 1"));
  EXPECT_THAT([] { BlockPattern(2, 2, {0, 1, 3}, {0, 1}); }, refuses("counts 3 blocks"));
  EXPECT_THAT([] { BlockPattern(1, 2, {0, 1, 2}, {0, 1}); }, refuses("3 entries for 1 rows"));
  EXPECT_THAT([] { BlockPattern::dense(1 << 20, 1 << 20); }, refuses("dense pattern"));
}

TEST(Pattern, ABlockOfBOutsideXIsRefused) {
  System system = random_system(1, {2, 1, 2, 2});
  system.x = {BlockPattern(2, 1, {0, 1}, {0}), 2, 2, Values(4)};
  system.b = {BlockPattern(2, 1, {0, 0, 1}, {0}), 2, 2, Values(4, 1)};
  EXPECT_THAT([&] { solve(system, {}); }, refuses("B has a block in row 1, column 0"));
}

TEST(Pattern, SizesThatDoNotMatchAreRefused) {
  EXPECT_THAT([] { multiply(random_system(1, {2, 1, 65, 1})); }, refuses("from 1 to 64"));
  System system = random_system(1, {});
  system.a.values.pop_back();
  EXPECT_THAT([&] { multiply(system); }, refuses("values were given for"));
  system = random_system(1, {});
  system.member = {0, 0, 1};
  EXPECT_THAT([&] { multiply(system); }, refuses("source 2 asks for member 1"));
}

}  // namespace
}  // namespace kokkr::test
