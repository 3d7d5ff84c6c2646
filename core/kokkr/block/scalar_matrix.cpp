#include <array>
#include <limits>
#include <tuple>

#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/block/scalar_matrix.hpp>

namespace kokkr::detail {
namespace {

using Entry = ScalarMatrix::Entry;

BlockPattern pattern_of(const ScalarMatrix& matrix, int block_rows, int block_columns) {
  const int rows = divide_up(matrix.rows, block_rows);
  std::vector<int> row_start{0};
  std::vector<int> column;
  auto entry = matrix.entries.begin();
  for (int row = 0; row < rows; ++row) {
    for (; entry != matrix.entries.end() && entry->row / block_rows == row; ++entry) {
      column.push_back(entry->column / block_columns);
    }
    std::sort(column.begin() + row_start.back(), column.end());
    column.erase(std::unique(column.begin() + row_start.back(), column.end()), column.end());
    require(column.size() < std::numeric_limits<int>::max(),
            "the matrix has more than 2^31 blocks");
    row_start.push_back(count(column));
  }
  return {rows, divide_up(matrix.columns, block_columns), std::move(row_start), std::move(column)};
}

}  // namespace

void ScalarMatrix::tidy() {
  const auto before = [](const Entry& a, const Entry& b) {
    return std::tie(a.row, a.column) < std::tie(b.row, b.column);
  };
  std::stable_sort(entries.begin(), entries.end(), before);
  std::size_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept > 0 && !before(entries[kept - 1], entry)) {
      entries[kept - 1].value += entry.value;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
}

ScalarMatrix entries_of(const HostBlocks& blocks) {
  const BlockPattern& pattern = blocks.pattern;
  require_host_memory(2.0 * sizeof(Entry) * static_cast<double>(blocks.values.size()),
                      "a list of entries");
  ScalarMatrix matrix{pattern.rows() * blocks.rows, pattern.columns() * blocks.columns, {}};
  for (int row = 0; row < matrix.rows; ++row) {
    for (int block = pattern.row_start()[row / blocks.rows];
         block < pattern.row_start()[row / blocks.rows + 1]; ++block) {
      for (int j = 0; j < blocks.columns; ++j) {
        const Scalar value = blocks.values[blocks.index(block, row % blocks.rows, j)];
        if (value != 0.0)
          matrix.entries.push_back({row, pattern.column()[block] * blocks.columns + j, value});
      }
    }
  }
  matrix.tidy();
  return matrix;
}

HostBlocks cut_into_blocks(const ScalarMatrix& matrix, int block_rows, int block_columns) {
  HostBlocks blocks{pattern_of(matrix, block_rows, block_columns), block_rows, block_columns, {}};
  fill_blocks(matrix, blocks);
  return blocks;
}

HostBlocks cut_operator(ScalarMatrix matrix, int block_size) {
  double scale = 0;  // of the last row
  for (auto entry = matrix.entries.rbegin();
       entry != matrix.entries.rend() && entry->row + 1 == matrix.rows; ++entry)
    scale = std::max(scale, std::abs(entry->value));
  for (; matrix.rows % block_size != 0; ++matrix.rows, ++matrix.columns)
    matrix.entries.push_back({matrix.rows, matrix.rows, scale > 0 ? scale : 1});
  return cut_into_blocks(matrix, block_size, block_size);
}

bool is_symmetric(const HostBlocks& blocks) {
  constexpr double rounding = 1e-12;
  const BlockPattern& pattern = blocks.pattern;
  const int size = blocks.rows;
  std::vector<double> largest(std::size_t{1} * pattern.rows() * size);
  using Place = std::array<int, 3>;  // a block's row, column and number
  std::vector<Place> places;
  for (int row = 0; row < pattern.rows(); ++row) {
    for (int block = pattern.row_start()[row]; block < pattern.row_start()[row + 1]; ++block) {
      places.push_back({row, pattern.column()[block], block});
      for (int k = 0; k < size * size; ++k) {
        double& scale = largest[row * size + k / size];
        scale = std::max(scale, std::abs(blocks.values[blocks.index(block, k / size, k % size)]));
      }
    }
  }
  std::sort(places.begin(), places.end());
  for (const auto& [row, column, block] : places) {
    const auto mirror = std::lower_bound(places.begin(), places.end(), Place{column, row, 0});
    const bool has_mirror = mirror != places.end() && (*mirror)[0] == column && (*mirror)[1] == row;
    for (int k = 0; k < size * size; ++k) {
      const int i = k / size;
      const int j = k % size;
      const Scalar image = has_mirror ? blocks.values[blocks.index((*mirror)[2], j, i)] : 0;
      if (std::abs(blocks.values[blocks.index(block, i, j)] - image) >
          rounding * std::min(largest[row * size + i], largest[column * size + j]))
        return false;
    }
  }
  return true;
}

int suitable_block_size(const ScalarMatrix& matrix) {
  for (const int size : {16, 8, 4}) {
    if (std::size_t{1} * pattern_of(matrix, size, size).blocks() * size * size <=
        8 * matrix.entries.size())
      return size;
  }
  return 1;
}

void fill_blocks(const ScalarMatrix& matrix, HostBlocks& blocks) {
  const BlockPattern& pattern = blocks.pattern;
  const std::size_t size = blocks.index(pattern.blocks());
  require_host_memory(sizeof(Scalar) * static_cast<double>(size), "the blocks of a matrix");
  blocks.values.assign(size, 0);
  std::vector<int> latest(pattern.columns(), -1);  // the last block so far in each column
  int listed = 0;
  for (const auto& [row, column, value] : matrix.entries) {
    if (value == 0.0) continue;
    const int block_row = row / blocks.rows;
    int block = -1;
    if (block_row < pattern.rows() && column / blocks.columns < pattern.columns()) {
      for (; listed < pattern.row_start()[block_row + 1]; ++listed)
        latest[pattern.column()[listed]] = listed;
      block = latest[column / blocks.columns];
      if (block < pattern.row_start()[block_row]) block = -1;
    }
    require(block >= 0,
            "row {}, column {} (counted from 1) is not zero, but lies outside X's pattern", row + 1,
            column + 1);
    blocks.values[blocks.index(block, row % blocks.rows, column % blocks.columns)] = value;
  }
}

}  // namespace kokkr::detail
