
#include <kokkr/base/error.hpp>
#include <kokkr/block/plan.hpp>
#include <kokkr/block/tile/tensor_core.hpp>

namespace kokkr::detail {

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
Plan<Real, Space>::Plan(const Space& space, const MatrixShape* a, VectorShape x, Tile wanted,
                        const Schedule& schedule)
    : vector(std::move(x)), tile(choose_tile<Real, Space>(wanted)) {
  const Region region("kokkr::plan");
  if (a != nullptr) matrix = *a;

  tasks = array_from(space, "kokkr::tasks", schedule.tasks);
  pairs = array_from(space, "kokkr::pairs", schedule.pairs);
  zone_start = array_from(space, "kokkr::zone_start", schedule.zone_start);
  zone_block = array_from(space, "kokkr::zone_block", schedule.zone_block);
  flops.resize(vector.pattern.columns());
  const double pair_flops = 8.0 * vector.block_rows * vector.block_rows * vector.block_columns;
  for (const Task& task : schedule.tasks) {
    flops[task.source] += pair_flops * task.pair_count;
    largest_zone = std::max(largest_zone, task.position + 1);
  }
}

#define KOKKR_CHOICE(name, Real, Space) template Tile name<Real, Space>(Tile);
KOKKR_FOR_EACH_TYPE(KOKKR_CHOICE, choose_tile)
KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, struct Plan)

}  // namespace kokkr::detail
