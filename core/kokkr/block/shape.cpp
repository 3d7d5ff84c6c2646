#include <algorithm>
#include <cstdint>
#include <limits>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/block/shape.hpp>

namespace kokkr::detail {
namespace {

void require_block_size(int size) {
  require(size >= 1 && size <= max_block_size, "the block size is {}; it must be from 1 to {}",
          size, max_block_size);
}

void require_countable(int a, int b, std::string_view what) {
  require(std::int64_t{a} * b <= std::numeric_limits<int>::max(), "{} x {} {} are too many", a, b,
          what);
}

}  // namespace

MatrixShape::MatrixShape(BlockPattern blocks, int size, BlockSharing shared)
    : pattern(std::move(blocks)),
      block_size(size),
      sharing(std::move(shared)),
      stored_blocks(pattern.blocks()) {
  require_block_size(block_size);
  require(pattern.rows() == pattern.columns(), "A has {} x {} blocks; it must be square",
          pattern.rows(), pattern.columns());
  require(sharing.members >= 1, "A has {} members; it needs at least one", sharing.members);
  if (const auto& stored = sharing.stored_block; !stored.empty()) {
    require(count(stored) == pattern.blocks(), "stored_block has {} entries for {} blocks",
            stored.size(), pattern.blocks());
    const auto [least, greatest] = std::minmax_element(stored.begin(), stored.end());
    require(*least >= 0, "stored_block[{}] is {}", least - stored.begin(), *least);
    require(*greatest < std::numeric_limits<int>::max(), "stored_block[{}] is {}",
            greatest - stored.begin(), *greatest);
    stored_blocks = *greatest + 1;
  }
  require_countable(sharing.members, stored_blocks, "stored blocks");
}

VectorShape::VectorShape(BlockPattern blocks, int rows, int columns)
    : pattern(std::move(blocks)), block_rows(rows), block_columns(columns) {
  require_block_size(block_rows);
  require_block_size(block_columns);
  require_countable(pattern.columns(), block_columns, "columns");
}

void require_as_planned(const MatrixShape& planned, const MatrixShape& given) {
  require(planned.block_size == given.block_size, "A has blocks of {}, but the plan is for {}",
          given.block_size, planned.block_size);
  require(planned.pattern == given.pattern, "A's pattern is not the one that was planned for");
  require(planned.sharing.members == given.sharing.members &&
              planned.sharing.stored_block == given.sharing.stored_block,
          "A does not share its blocks in the way that was planned for");
}

void require_as_planned(const VectorShape& planned, const VectorShape& given,
                        std::string_view name) {
  require(planned.block_rows == given.block_rows && planned.block_columns == given.block_columns,
          "{} has blocks of {} x {}, but the plan is for {} x {}", name, given.block_rows,
          given.block_columns, planned.block_rows, planned.block_columns);
  require(planned.pattern == given.pattern, "{}'s pattern is not the one that was planned for",
          name);
}

void require_value_count(std::size_t expected, std::size_t given) {
  require(expected == given, "{} values were given for {} elements", given, expected);
}

std::vector<int> locate_right_hand_side(const VectorShape& b, const VectorShape& x) {
  require(b.block_rows == x.block_rows && b.block_columns == x.block_columns,
          "B has blocks of {} x {}, but X of {} x {}", b.block_rows, b.block_columns, x.block_rows,
          x.block_columns);
  require(b.pattern.rows() == x.pattern.rows() && b.pattern.columns() == x.pattern.columns(),
          "B has {} x {} blocks, but X has {} x {}", b.pattern.rows(), b.pattern.columns(),
          x.pattern.rows(), x.pattern.columns());
  std::vector<int> b_block(x.pattern.blocks(), -1);
  std::vector<int> latest(x.pattern.columns(), -1);  // X's last block so far in each column
  for (int row = 0; row < x.pattern.rows(); ++row) {
    const int first = x.pattern.row_start()[row];
    for (int k = first; k < x.pattern.row_start()[row + 1]; ++k) latest[x.pattern.column()[k]] = k;
    for (int k = b.pattern.row_start()[row]; k < b.pattern.row_start()[row + 1]; ++k) {
      const int column = b.pattern.column()[k];
      require(latest[column] >= first,
              "B has a block in row {}, column {} (counted from 0), where X has none", row, column);
      b_block[latest[column]] = k;
    }
  }
  return b_block;
}

}  // namespace kokkr::detail
