// A matrix as a list of entries, and its way to and from blocks.
#pragma once

#include <vector>

#include <kokkr/block/host_system.hpp>

namespace kokkr::detail {

struct ScalarMatrix {
  struct Entry {
    int row, column;
    Scalar value;
  };

  /// Puts the entries in order of rows and then columns, and sums those that are repeated.
  void tidy();

  int rows = 0, columns = 0;
  std::vector<Entry> entries;
};

/// Those that are not zero, tidied.
ScalarMatrix entries_of(const HostBlocks& blocks);

/// Takes a tidy matrix. Zeros fill up the last blocks.
HostBlocks cut_into_blocks(const ScalarMatrix& matrix, int block_rows, int block_columns);

/// The same for a square matrix, whose last block is filled up with a diagonal of its own size.
HostBlocks cut_operator(ScalarMatrix matrix, int block_size);

/// Whether each entry of a square matrix equals its mirror image, but for rounding on the scale of
/// their two rows.
bool is_symmetric(const HostBlocks& blocks);

/// The largest of 16, 8 and 4 for which an eighth of the blocks' elements are entries, or else 1.
int suitable_block_size(const ScalarMatrix& matrix);

/// Sets all values on the blocks' pattern from a tidy matrix. Throws an InputError for an entry
/// that is not zero and has no place there.
void fill_blocks(const ScalarMatrix& matrix, HostBlocks& blocks);

}  // namespace kokkr::detail
