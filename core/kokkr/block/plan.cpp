
#include <kokkr/base/error.hpp>
#include <kokkr/block/kernel_lists.hpp>
#include <kokkr/block/plan.hpp>
#include <kokkr/block/tile/tensor_core.hpp>

namespace kokkr::detail {
namespace {

/// A task's pairs are in the order of A's columns, whatever other sources there are. All lie in the
/// tasks' order, so that a sweep reads them as one stream.
struct FindPairs {
  Task* tasks;
  const int *task_row, *zone_start, *zone_block, *x_start;
  const int *a_start, *a_column, *a_stored, *first_stored;
  int* numbers;           // of each task's pairs; then where they start
  Pair* pairs = nullptr;  // none while they are counted

  /// The block of this row in a source's zone, or -1.
  KOKKOS_FUNCTION int block_at(int row, int source) const {
    const int* found = zone_block + zone_start[source];
    const int end = x_start[row + 1];
    for (int left = zone_start[source + 1] - zone_start[source]; left > 1; left -= left / 2)
      found += found[left / 2] < end ? left / 2 : 0;
    return x_start[row] <= *found && *found < end ? *found : -1;
  }

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    Task& task = tasks[index];
    const int row = task_row[index];
    const int source = task.source;
    Pair* own = pairs != nullptr ? pairs + numbers[index] : nullptr;
    int found = 0;
    for (int k = a_start[row]; k < a_start[row + 1]; ++k) {
      const int block = block_at(a_column[k], source);
      if (block < 0) continue;
      if (own != nullptr) own[found] = {first_stored[source] + a_stored[k], block};
      ++found;
    }
    if (own == nullptr) {
      numbers[index] = found;
    } else if (found > 0) {
      task.head = own[0];
      task.first_pair = numbers[index];
      task.pair_count = found;
    }
  }
};

/// Gives the plan's tasks their pairs, and returns how many each has.
template <class Real, class Space>
std::vector<int> find_pairs(const Space& space, const Schedule& schedule, Plan<Real, Space>& plan) {
  KernelLists<Space> readable(space, "kokkr::plan::");
  const auto numbers = uninitialized<int>(space, "kokkr::plan::numbers", plan.tasks.size());
  FindPairs kernel{plan.tasks.data(),
                   readable("task_row", schedule.task_row),
                   plan.zone_start.data(),
                   plan.zone_block.data(),
                   readable("x_start", plan.vector.pattern.row_start()),
                   readable("a_start", plan.matrix->pattern.row_start()),
                   readable("a_column", schedule.a_column),
                   readable("a_stored", schedule.a_stored),
                   readable("first_stored", schedule.first_stored),
                   numbers.data()};
  const Range<Space> all(space, 0, numbers.size());
  Kokkos::parallel_for("kokkr::count_pairs", all, kernel);
  std::vector<int> counts(numbers.size());
  download(space, numbers, counts.data());

  const std::vector<int> starts = starts_of_pairs(counts);
  const std::size_t end = starts.back();
  const Pair spare{};
  plan.pairs = uninitialized<Pair>(space, "kokkr::pairs", end + 1);
  upload(space, &spare, Array<Pair, Space>(plan.pairs, std::pair(end, end + 1)));
  upload(space, starts.data(), numbers);
  kernel.pairs = plan.pairs.data();
  Kokkos::parallel_for("kokkr::find_pairs", all, kernel);
  fence(space);
  return counts;
}

}  // namespace

template <class Real, class Space>
Tile choose_tile(Tile wanted) {
  const Tile best = on_host<Space>     ? Tile::vector
                    : has_tensor_cores ? Tile::tensor
                                       : Tile::portable;
  if (wanted == Tile::automatic) return best;
  if (wanted == best || wanted == Tile::portable) return wanted;
  throw InputError("the " + std::string(name(wanted)) + " tile does not run on " + Space::name() +
                   " in this build");
}

template <class Real, class Space>
Plan<Real, Space>::Plan(const Space& space, const MatrixShape* a, VectorShape x,
                        const PlanOptions& options)
    : vector(std::move(x)),
      tile(choose_tile<Real, Space>(options.tile)),
      flops(vector.pattern.columns()) {
  const Region region("kokkr::plan");
  const Schedule schedule =
      make_schedule(a, vector, options.member, sources_in_group(!on_host<Space>));
  tasks = array_from(space, "kokkr::tasks", schedule.tasks);
  zone_start = array_from(space, "kokkr::zone_start", schedule.zone_start);
  zone_block = array_from(space, "kokkr::zone_block", schedule.zone_block);
  for (int source = 0; source < count(flops); ++source)
    largest_zone =
        std::max(largest_zone, schedule.zone_start[source + 1] - schedule.zone_start[source]);
  if (a == nullptr) {
    pairs = array_from(space, "kokkr::pairs", std::vector<Pair>(1));
    return;
  }

  matrix = *a;
  const std::vector<int>& rows = schedule.task_row;
  std::int64_t changes = 0;
  for (int task = 1; task < count(rows); ++task) changes += rows[task] != rows[task - 1] ? 1 : 0;
  shares_rows = 3 * changes < count(rows);
  const std::vector<int> counts = find_pairs(space, schedule, *this);
  const double pair_flops = 8.0 * vector.block_rows * vector.block_rows * vector.block_columns;
  for (int task = 0; task < count(counts); ++task)
    flops[schedule.tasks[task].source] += pair_flops * counts[task];
}

#define KOKKR_CHOICE(name, Real, Space) template Tile name<Real, Space>(Tile);
KOKKR_FOR_EACH_TYPE(KOKKR_CHOICE, choose_tile)
KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, struct Plan)

}  // namespace kokkr::detail
