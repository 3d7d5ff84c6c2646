// A linear system in the host's memory, as the files and the solver exchange it.
#pragma once

#include <cstddef>
#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/block/shape.hpp>

namespace kokkr::detail {

struct HostBlocks {
  BlockPattern pattern;
  int rows, columns;           // of a block
  std::vector<Scalar> values;  // [block][row][column]

  std::size_t index(int block, int row = 0, int column = 0) const {
    return (static_cast<std::size_t>(block) * rows + row) * columns + column;
  }
  VectorShape shape() const { return {pattern, rows, columns}; }
};

struct HostSystem {
  HostBlocks a, b;
  HostBlocks x;  // its values are a first guess, or empty
  /// Scalar rows and columns of X, without those that only fill up its last blocks.
  int order, right_hand_sides;
};

}  // namespace kokkr::detail
