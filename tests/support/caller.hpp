// A system's arrays as a C or Fortran caller holds them.
#pragma once

#include "support/plain.hpp"

namespace kokkr::test {

template <class Real>
struct CallerBlocks {
  /// The row pointer ends after the last row that has blocks.
  CallerBlocks(const Blocks& blocks, int base, bool column_major, bool conjugate = false)
      : row_start(blocks.pattern.row_start()),
        column(blocks.pattern.column()),
        values(blocks.values.size()) {
    while (row_start.size() > 1 && row_start.back() == row_start[row_start.size() - 2])
      row_start.pop_back();
    row_start.shrink_to_fit();
    for (int& index : row_start) index += base;
    for (int& index : column) index += base;
    const int size = blocks.rows * blocks.columns;
    for (int k = 0; k < count(values); ++k) {
      const Scalar value =
          blocks
              .values[column_major ? blocks.index(k / size, k % blocks.rows, k % size / blocks.rows)
                                   : k];
      values[k] = conjugate ? std::conj(value) : value;
    }
  }

  Real* reals() { return reinterpret_cast<Real*>(values.data()); }
  Values widened() const { return {values.begin(), values.end()}; }

  std::vector<int> row_start, column;
  std::vector<std::complex<Real>> values;
};

inline Blocks solved_blocks(const System& system) {
  return {system.x.pattern, system.x.rows, system.x.columns, plain_solution(system)};
}

}  // namespace kokkr::test
