// Which blocks of a block-sparse matrix are present.
#pragma once

#include <memory>
#include <vector>

namespace kokkr {

/// A checked, immutable pattern in block compressed rows. Copies share their indices.
/// Blocks are numbered in the order in which the caller listed them.
class BlockPattern {
 public:
  /// The columns of a row may come in any order, and `row_start` may end at the last row that has
  /// blocks. Throws an InputError for a repeated block, an index out of range or a falling start.
  BlockPattern(int rows, int columns, std::vector<int> row_start, std::vector<int> column,
               int index_base = 0);

  /// Every block present: the pattern of an X that is not truncated.
  static BlockPattern dense(int rows, int columns);

  int rows() const { return static_cast<int>(indices_->row_start.size()) - 1; }
  int columns() const { return indices_->columns; }
  int blocks() const { return static_cast<int>(indices_->column.size()); }

  /// Both count from 0, and `row_start` has rows() + 1 entries.
  const std::vector<int>& row_start() const { return indices_->row_start; }
  const std::vector<int>& column() const { return indices_->column; }

  bool operator==(const BlockPattern& other) const;
  bool operator!=(const BlockPattern& other) const { return !(*this == other); }

 private:
  struct Indices {
    int columns;
    std::vector<int> row_start, column;
  };
  std::shared_ptr<const Indices> indices_;
};

}  // namespace kokkr
