// Y = A X.
#include <kokkr/block/product.hpp>

#include "timing.hpp"

namespace kokkr::bench {
namespace {

void apply_with(benchmark::State& state, int sources, int block_size, Tile tile) {
  const Space space;
  Workload workload(sources, block_size);
  const Product<> product(space, workload.a, workload.x, {tile, {}});
  time_queued(state, [&] { product.apply(space, workload.a, workload.x, workload.y); });
  count_flops(state, workload.pattern.flops(block_size));
}

}  // namespace

void apply(benchmark::State& state, int sources, int block_size) {
  apply_with(state, sources, block_size, Tile::automatic);
}

void portable_apply(benchmark::State& state, int sources, int block_size) {
  apply_with(state, sources, block_size, Tile::portable);
}

}  // namespace kokkr::bench
