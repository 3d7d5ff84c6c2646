// All about a block matrix or vector but its values: what a plan is made from, and checked against.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <kokkr/block/pattern.hpp>

namespace kokkr {

inline constexpr int max_block_size = 64;

/// How the values of a BlockMatrix are stored.
struct BlockSharing {
  /// For each block of the pattern, the stored block that holds its values, so that a block which
  /// occurs many times is stored once. Empty means that each has its own.
  std::vector<int> stored_block;
  /// Sets of values on the one pattern: the energies or k-points of a batch.
  int members = 1;
};

namespace detail {

struct MatrixShape {
  MatrixShape(BlockPattern blocks, int size, BlockSharing shared);

  BlockPattern pattern;
  int block_size;
  BlockSharing sharing;
  int stored_blocks;  // of one member
};

struct VectorShape {
  VectorShape(BlockPattern blocks, int rows, int columns);

  int scalar_columns() const { return pattern.columns() * block_columns; }

  BlockPattern pattern;
  int block_rows, block_columns;
};

void require_as_planned(const MatrixShape& planned, const MatrixShape& given);
void require_as_planned(const VectorShape& planned, const VectorShape& given,
                        std::string_view name);
void require_value_count(std::size_t expected, std::size_t given);

/// For each block of X, the block of B in the same place, or -1. B must lie within X.
std::vector<int> locate_right_hand_side(const VectorShape& b, const VectorShape& x);

}  // namespace detail
}  // namespace kokkr
