#include <kokkr/block/spread.hpp>

namespace kokkr::detail {
namespace {

/// Bounds the search, in a long chain for one. Blocks further away count as lying there.
constexpr int greatest_depth = 32;

/// Marks the blocks at one depth, and counts those beyond it.
struct Deepen {
  const Task* tasks;
  const Pair* pairs;
  const int* before;  // B's blocks at first, and then the depths so far
  int* after;
  int level;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index, int& beyond) const {
    const Task& task = tasks[index];
    int depth = before[task.block];
    if (level == 0) depth = depth >= 0 ? 0 : greatest_depth;
    for (int k = 0; k < task.pair_count && level > 0 && depth > level; ++k) {
      if (before[pairs[task.first_pair + k].x] < level) depth = level;
    }
    after[task.block] = depth;
    beyond += depth > level ? 1 : 0;
  }
};

}  // namespace

template <class Space>
template <class Real>
Spread<Space>::Spread(const Space& space, const Plan<Real, Space>& plan, VectorShape shape_of_b)
    : b(std::move(shape_of_b)),
      b_block(array_from(space, "kokkr::b_block", locate_right_hand_side(b, plan.vector))) {
  if (!plan.matrix || b.pattern.blocks() == count(b_block)) return;
  depth = uninitialized<int>(space, "kokkr::depth", b_block.size());
  auto next = uninitialized<int>(space, "kokkr::depth", b_block.size());
  for (int beyond = -1; deepest < greatest_depth; ++deepest) {
    const int earlier = std::exchange(beyond, 0);
    const int* before = deepest == 0 ? b_block.data() : depth.data();
    Kokkos::parallel_reduce(
        "kokkr::deepen", Range<Space>(space, 0, count(b_block)),
        Deepen{plan.tasks.data(), plan.pairs.data(), before, next.data(), deepest}, beyond);
    std::swap(depth, next);
    if (beyond == 0 || beyond == earlier) return;
  }
}

#define KOKKR_SPREAD(unused, Real, Space) \
  template Spread<Space>::Spread(const Space&, const Plan<Real, Space>&, VectorShape);
KOKKR_FOR_EACH_TYPE(KOKKR_SPREAD, Spread)

}  // namespace kokkr::detail
