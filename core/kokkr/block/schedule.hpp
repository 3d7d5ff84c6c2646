// The truncated product as a list of independent tasks, one per block of the result.
#pragma once

#include <vector>

#include <kokkr/base/compiler.hpp>
#include <kokkr/block/shape.hpp>

namespace kokkr::detail {

/// One block product: a stored block of A times a block of X.
struct alignas(8) Pair {
  int a, x;
};

/// One block of the result: the sum over `pair_count` pairs.
struct alignas(16) Task {
  Pair head;  // a copy of the first pair, which saves a GPU one wait for memory
  int first_pair;
  int pair_count;
  int block;
  int source;
  int position;  // among the blocks of the source's zone, by row
  int slot;      // zone_start[source] + position
};

/// The blocks that may be other than zero; see spread.hpp. By default all.
struct Horizon {
  const int* depth = nullptr;
  int products = 0;

  KOKKR_ANYWHERE bool hides(int block) const { return depth != nullptr && depth[block] > products; }
};

/// That one sweep forms for each scalar column, such as norms and dot products.
inline constexpr int max_sums = 4;

/// The rows that a group has in use should fit the last-level cache.
constexpr int sources_in_group(bool on_gpu) { return on_gpu ? 64 : 32; }

/// What the host finds. The device adds the pairs, which are many more; see plan.cpp.
struct Schedule {
  std::vector<Task> tasks;  // in the order in which they should run
  std::vector<int> task_row;
  std::vector<int> zone_start;
  std::vector<int> zone_block;          // by slot, and so ascending within a zone
  std::vector<int> a_column, a_stored;  // of A's blocks, with the columns of each row ascending
  std::vector<int> first_stored;        // of each source's member
};

/// Tasks run row by row within a group of up to `group_size` consecutive sources of one member, so
/// that they share A's row while the group's part of X stays in cache.
Schedule make_schedule(const MatrixShape* a, const VectorShape& x, const std::vector<int>& member,
                       int group_size);

/// From the number of each task's pairs: where they start, and where the last end.
std::vector<int> starts_of_pairs(const std::vector<int>& counts);

}  // namespace kokkr::detail
