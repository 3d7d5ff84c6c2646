#include <algorithm>
#include <limits>
#include <numeric>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/block/schedule.hpp>

namespace kokkr::detail {
namespace {

constexpr std::size_t max_pairs = std::numeric_limits<int>::max();

void require_compatible(const MatrixShape& a, const VectorShape& x,
                        const std::vector<int>& member) {
  require(a.pattern.rows() == x.pattern.rows(), "A has {} block rows, but X has {}",
          a.pattern.rows(), x.pattern.rows());
  require(a.block_size == x.block_rows, "A has blocks of {}, but X's have {} rows", a.block_size,
          x.block_rows);
  for (int source = 0; source < count(member); ++source) {
    require(member[source] >= 0 && member[source] < a.sharing.members,
            "source {} asks for member {} of A, which has {}", source, member[source],
            a.sharing.members);
  }
}

/// A's blocks, numbered anew so that the columns of each row ascend.
std::vector<int> by_column(const BlockPattern& a) {
  std::vector<int> order = first_numbers(a.blocks());
  for (int row = 0; row < a.rows(); ++row) {
    std::sort(order.begin() + a.row_start()[row], order.begin() + a.row_start()[row + 1],
              [&](int i, int j) { return a.column()[i] < a.column()[j]; });
  }
  return order;
}

void list_tasks(const BlockPattern& x, const std::vector<int>& member, int group_size,
                Schedule& schedule) {
  auto& start = schedule.zone_start;
  start.assign(x.columns() + 1, 0);
  for (const int source : x.column()) ++start[source + 1];
  std::partial_sum(start.begin(), start.end(), start.begin());

  std::vector<int> leader(x.columns());  // the first source of its group
  for (int source = 1; source < x.columns(); ++source) {
    const bool joins = source - leader[source - 1] < group_size &&
                       (member.empty() || member[source] == member[source - 1]);
    leader[source] = joins ? leader[source - 1] : source;
  }
  std::vector<int> next_task = start;
  std::vector<int> next_slot = start;

  schedule.tasks.resize(x.blocks());
  schedule.task_row.resize(x.blocks());
  schedule.zone_block.resize(x.blocks());
  for (int row = 0; row < x.rows(); ++row) {
    for (int block = x.row_start()[row]; block < x.row_start()[row + 1]; ++block) {
      const int source = x.column()[block];
      const int slot = next_slot[source]++;
      const int task = next_task[leader[source]]++;
      schedule.tasks[task] = {{}, 0, 0, block, source, slot - start[source], slot};
      schedule.task_row[task] = row;
      schedule.zone_block[slot] = block;
    }
  }
}

}  // namespace

Schedule make_schedule(const MatrixShape* a, const VectorShape& x, const std::vector<int>& member,
                       int group_size) {
  require(member.empty() || count(member) == x.pattern.columns(),
          "{} members were named for {} sources", member.size(), x.pattern.columns());
  if (a != nullptr) require_compatible(*a, x, member);
  Schedule schedule;
  list_tasks(x.pattern, member, group_size, schedule);
  if (a == nullptr) return schedule;

  const std::vector<int>& stored = a->sharing.stored_block;
  for (const int block : by_column(a->pattern)) {
    schedule.a_column.push_back(a->pattern.column()[block]);
    schedule.a_stored.push_back(stored.empty() ? block : stored[block]);
  }
  schedule.first_stored.resize(x.pattern.columns());
  for (int source = 0; source < count(member); ++source)
    schedule.first_stored[source] = member[source] * a->stored_blocks;
  return schedule;
}

std::vector<int> starts_of_pairs(const std::vector<int>& counts) {
  require(std::accumulate(counts.begin(), counts.end(), std::size_t{0}) < max_pairs,
          "A X has more than {} block products; solve for fewer sources at a time", max_pairs);
  std::vector<int> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

}  // namespace kokkr::detail
