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
  std::vector<int> order(a.blocks());
  std::iota(order.begin(), order.end(), 0);
  for (int row = 0; row < a.rows(); ++row) {
    std::sort(order.begin() + a.row_start()[row], order.begin() + a.row_start()[row + 1],
              [&](int i, int j) { return a.column()[i] < a.column()[j]; });
  }
  return order;
}

/// Makes one task per slot, without pairs, and returns the row of each.
std::vector<int> list_zones(const BlockPattern& x, Schedule& schedule) {
  auto& start = schedule.zone_start;
  start.assign(x.columns() + 1, 0);
  for (const int source : x.column()) ++start[source + 1];
  std::partial_sum(start.begin(), start.end(), start.begin());

  std::vector<int> row_of_slot(x.blocks());
  std::vector<int> filled(x.columns(), 0);
  schedule.tasks.resize(x.blocks());
  schedule.zone_block.resize(x.blocks());
  for (int row = 0; row < x.rows(); ++row) {
    for (int block = x.row_start()[row]; block < x.row_start()[row + 1]; ++block) {
      const int source = x.column()[block];
      const int position = filled[source]++;
      const int slot = start[source] + position;
      schedule.tasks[slot] = {{}, 0, 0, block, source, position, slot};
      schedule.zone_block[slot] = block;
      row_of_slot[slot] = row;
    }
  }
  return row_of_slot;
}

void find_pairs(const MatrixShape& a, const std::vector<int>& member,
                const std::vector<int>& row_of_slot, Schedule& schedule) {
  const std::vector<int> order = by_column(a.pattern);
  const auto& stored = a.sharing.stored_block;
  std::vector<int> slot_of_row(a.pattern.rows(), -1);  // entries of earlier zones count as absent
  for (int source = 0; source + 1 < count(schedule.zone_start); ++source) {
    const int first = schedule.zone_start[source];
    const int end = schedule.zone_start[source + 1];
    const int first_stored = member.empty() ? 0 : member[source] * a.stored_blocks;
    for (int slot = first; slot < end; ++slot) slot_of_row[row_of_slot[slot]] = slot;
    for (int slot = first; slot < end; ++slot) {
      Task& task = schedule.tasks[slot];
      require(schedule.pairs.size() + a.pattern.rows() < max_pairs,
              "A X has more than {} block products; solve for fewer sources at a time", max_pairs);
      task.first_pair = count(schedule.pairs);
      const int row = row_of_slot[slot];
      for (int k = a.pattern.row_start()[row]; k < a.pattern.row_start()[row + 1]; ++k) {
        const int partner = slot_of_row[a.pattern.column()[order[k]]];
        if (partner < first) continue;
        schedule.pairs.push_back({first_stored + (stored.empty() ? order[k] : stored[order[k]]),
                                  schedule.zone_block[partner]});
        ++task.pair_count;
      }
    }
  }
}

void order_tasks(const std::vector<int>& member, int group_size, Schedule& schedule) {
  const int sources = count(schedule.zone_start) - 1;
  for (int first = 0, end = 0; first < sources; first = end) {
    end = first + 1;
    while (end < sources && end - first < group_size &&
           (member.empty() || member[end] == member[first])) {
      ++end;
    }
    std::stable_sort(schedule.tasks.begin() + schedule.zone_start[first],
                     schedule.tasks.begin() + schedule.zone_start[end],
                     [](const Task& a, const Task& b) { return a.block < b.block; });
  }

  std::vector<Pair> pairs;  // in the tasks' order, so that a sweep reads them as one stream
  pairs.reserve(schedule.pairs.size() + 1);
  for (Task& task : schedule.tasks) {
    const auto first = schedule.pairs.begin() + task.first_pair;
    task.first_pair = count(pairs);
    if (task.pair_count > 0) task.head = *first;
    pairs.insert(pairs.end(), first, first + task.pair_count);
  }
  pairs.push_back({0, 0});
  schedule.pairs = std::move(pairs);
}

}  // namespace

Schedule make_schedule(const MatrixShape* a, const VectorShape& x, const std::vector<int>& member,
                       int group_size) {
  require(member.empty() || count(member) == x.pattern.columns(),
          "{} members were named for {} sources", member.size(), x.pattern.columns());
  if (a != nullptr) require_compatible(*a, x, member);
  Schedule schedule;
  const std::vector<int> row_of_slot = list_zones(x.pattern, schedule);
  if (a != nullptr) find_pairs(*a, member, row_of_slot, schedule);
  order_tasks(member, group_size, schedule);
  return schedule;
}

}  // namespace kokkr::detail
