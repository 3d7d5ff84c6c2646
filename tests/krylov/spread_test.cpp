// Sweeps skip the blocks that B has not yet reached.
#include <gmock/gmock.h>

#include <kokkr/block/spread.hpp>

#include "support/device.hpp"

namespace kokkr::test {
namespace {

/// Each row but the last is linked to the next.
BlockPattern chain_and_island(int rows) {
  std::vector<int> start{0};
  std::vector<int> columns;
  for (int row = 0; row < rows; ++row) {
    for (int column = std::max(0, row - 1); column < std::min(rows, row + 2); ++column) {
      if (column == row || std::max(row, column) < rows - 1) columns.push_back(column);
    }
    start.push_back(count(columns));
  }
  return {rows, rows, start, columns};
}

/// One block for each of two sources, in the first row and in the third.
BlockPattern two_seeds(int rows) { return {rows, 2, {0, 1, 1, 2}, {0, 1}}; }

std::pair<std::vector<int>, int> depths_in_chain(int rows) {
  using Space = Kokkos::DefaultExecutionSpace;
  const detail::MatrixShape a(chain_and_island(rows), 1, {});
  const detail::Plan<double, Space> plan({}, &a, {BlockPattern::dense(rows, 2), 1, 1}, {});
  const detail::Spread<Space> spread({}, plan, {two_seeds(rows), 1, 1});
  std::vector<int> depths(spread.depth.size());
  detail::download(Space(), spread.depth, depths.data());
  return {depths, spread.deepest};
}

TEST(Spread, CountsTheLinksFromB) {
  const auto [depths, deepest] = depths_in_chain(5);
  EXPECT_THAT(depths, testing::ElementsAre(0, 2, 1, 1, 2, 0, 3, 1, 32, 32));
  EXPECT_EQ(deepest, 4);
  EXPECT_EQ(depths_in_chain(50).first.at(2UL * 45), 32);
}

/// A is far from the identity, so that every block of X matters.
System chain_system(int rows, int size) {
  System system{{chain_and_island(rows), size, size, {}},
                {two_seeds(rows), size, size, {}},
                {BlockPattern::dense(rows, 2), size, size, Values(2UL * rows * size * size)}};
  for (int row = 0; row < rows; ++row) {
    for (const auto& entry : blocks_in(system.a.pattern, row)) {
      for (int k = 0; k < size * size; ++k)
        system.a.values.push_back(k % (size + 1) != 0  ? 0.001
                                  : entry.first == row ? Scalar(2.1, 0.05)
                                                       : -1);
    }
  }
  std::mt19937 random(1);
  system.b.values = random_values(random, 2UL * size * size);
  return system;
}

TEST(Spread, ChangesNoBit) {
  for (const int size : {2, 9}) {
    const System sparse = chain_system(size == 2 ? 40 : 8, size);
    System dense = sparse;
    dense.b = sparse.x;
    const auto second = sparse.b.values.begin() + std::ptrdiff_t{size} * size;
    std::copy(sparse.b.values.begin(), second, dense.b.values.begin());
    std::copy(second, sparse.b.values.end(), &dense.b.values[dense.b.index(5, 0, 0)]);
    for (const Target& target : all_targets()) {
      for (const Method method : {Method::sqmr, Method::tfqmr}) {
        SCOPED_TRACE(name(target) + " " + std::string(name(method)));
        // The second solve finds the first one's values in the work vectors.
        const std::vector<Solution> found =
            solve_each({dense, sparse}, to_tolerance(1e-9, method), target);
        EXPECT_TRUE(found[1].report.converged());
        EXPECT_EQ(found[1].x, found[0].x);
      }
    }
  }
}

}  // namespace
}  // namespace kokkr::test
