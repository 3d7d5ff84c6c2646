#include <algorithm>
#include <cstdint>
#include <limits>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/block/pattern.hpp>

namespace kokkr {

using detail::count;
using detail::require;

BlockPattern::BlockPattern(int rows, int columns, std::vector<int> row_start,
                           std::vector<int> column, int index_base) {
  require(rows >= 0 && columns >= 0, "a pattern cannot have {} x {} blocks", rows, columns);
  require(index_base == 0 || index_base == 1, "the index base is {}, not 0 or 1", index_base);
  require(!row_start.empty() && count(row_start) - 1 <= rows,
          "row_start has {} entries for {} rows", row_start.size(), rows);
  require(row_start.front() == index_base, "row_start begins at {}, not at the index base {}",
          row_start.front(), index_base);
  for (int row = 0; row + 1 < count(row_start); ++row) {
    require(row_start[row] <= row_start[row + 1], "row_start falls from {} to {} in row {}",
            row_start[row], row_start[row + 1], row + index_base);
  }
  require(static_cast<std::size_t>(row_start.back() - index_base) == column.size(),
          "row_start counts {} blocks, but there are {} column indices",
          row_start.back() - index_base, column.size());

  for (int& start : row_start) start -= index_base;
  row_start.resize(static_cast<std::size_t>(rows) + 1, count(column));
  std::vector<int> sorted;
  for (int row = 0; row < rows; ++row) {
    sorted.assign(column.begin() + row_start[row], column.begin() + row_start[row + 1]);
    std::sort(sorted.begin(), sorted.end());
    for (int k = 0; k < count(sorted); ++k) {
      require(sorted[k] >= index_base && sorted[k] - index_base < columns,
              "row {} has column {}, outside {} to {}", row + index_base, sorted[k], index_base,
              columns - 1 + index_base);
      require(k == 0 || sorted[k] != sorted[k - 1], "row {} has column {} twice", row + index_base,
              sorted[k]);
    }
  }
  for (int& index : column) index -= index_base;
  indices_ = std::make_shared<Indices>(Indices{columns, std::move(row_start), std::move(column)});
}

BlockPattern BlockPattern::dense(int rows, int columns) {
  require(
      rows >= 0 && columns >= 0 && std::int64_t{rows} * columns <= std::numeric_limits<int>::max(),
      "a dense pattern cannot have {} x {} blocks", rows, columns);
  std::vector<int> row_start(static_cast<std::size_t>(rows) + 1);
  std::vector<int> column(static_cast<std::size_t>(rows) * columns);
  for (int row = 0; row < rows; ++row) row_start[row + 1] = (row + 1) * columns;
  for (int block = 0; block < count(column); ++block) column[block] = block % columns;
  return {rows, columns, std::move(row_start), std::move(column)};
}

bool BlockPattern::operator==(const BlockPattern& other) const {
  return indices_ == other.indices_ ||
         (columns() == other.columns() && row_start() == other.row_start() &&
          column() == other.column());
}

}  // namespace kokkr
