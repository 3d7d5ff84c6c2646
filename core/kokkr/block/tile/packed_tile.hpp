// The tensor tile for blocks of 9 in halves. A warp's 16 columns run on from one task into the
// next, so that up to three sources share each block of A. Their pairs differ at the rims of their
// zones, and are merged as they come. No column's result depends on those beside it.
#pragma once

#include <climits>

#include <kokkr/block/tile/nines.hpp>
#include <kokkr/block/tile/tensor_tile.hpp>

namespace kokkr::detail {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// What is left of a task's pairs.
struct PairQueue {
  static constexpr Pair none{-1, INT_MAX};

  Pair front;
  int next, end;

  __device__ __forceinline__ void pop_if(bool wanted, const Pair* pairs) {
    if (wanted) front = {none.a, none.x};
    if (wanted && next < end) front = pairs[next];
    next += wanted ? 1 : 0;
  }
};

template <class Step>
struct PackedStrip {
  static constexpr int size = 9;

  const TileInput<float>& input;
  const Step& step;
  int lane;
  Task tasks[2] = {};
  int columns[2] = {};  // `size` where there is nothing to do

  __device__ __forceinline__ void take(int j, int task, int column) {
    tasks[j] = input.tasks[min(task, input.task_count - 1)];
    columns[j] = task < input.task_count && !input.skips(tasks[j]) ? min(column, size) : size;
  }

  __device__ __forceinline__ void run() const {
    const DeviceLayout layout{size, size};
    const bool works[] = {works_on(layout, step, tasks[0], columns[0]),
                          works_on(layout, step, tasks[1], columns[1])};
    SumsOfNines product{};
    multiply(product);
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      const Complex<float> y[] = {product(0, j), product(1, j), product(2, j)};
      Sums<float, Step::sums> sums;
      if (works[j])
        update_column<3>(input, layout, step, tasks[j], lane % 4, columns[j], y, sums,
                         product.packing[j]);
      __syncwarp();
      store_sums(input, tasks[j], columns[j], lane, sums);
    }
  }

  /// The blocks of X ascend with their rows, so the least one belongs to the next block of A.
  __device__ __forceinline__ void multiply(SumsOfNines& product) const {
    const DeviceLayout layout{size, size};
    PairQueue queues[2];
    const float* own[2];
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      const int column = min(columns[j], size - 1);
      const int count = columns[j] < size ? input.pair_count(tasks[j]) : 0;
      queues[j] = {{PairQueue::none.a, PairQueue::none.x},
                   tasks[j].first_pair + 1,
                   tasks[j].first_pair + count};
      if (count > 0) queues[j].front = tasks[j].head;
      own[j] = input.factors.x + layout.vector_offset(lane % 4, column);
      product.packing[j] = step.packing_of_factor(tasks[j].source * size + column);
    }
#pragma unroll 1
    while (true) {
      const Pair first = queues[0].front.x < queues[1].front.x ? queues[0].front : queues[1].front;
      const int least = __reduce_min_sync(~0U, first.x);
      if (least == PairQueue::none.x) return;
      const int a = __reduce_max_sync(~0U, first.x == least ? first.a : PairQueue::none.a);
      bool take_part[2];
      const float* x[2];
#pragma unroll
      for (int j = 0; j < 2; ++j) {
        take_part[j] = queues[j].front.a == a;
        x[j] = own[j] + std::ptrdiff_t{take_part[j] ? queues[j].front.x : least} *
                            (2 * layout.vector_plane());
        queues[j].pop_if(take_part[j], input.pairs);
      }
      product.add(input.factors.a + std::ptrdiff_t{a} * (2 * layout.matrix_plane()), x, take_part,
                  lane);
    }
  }
};
#endif

template <class Space>
struct PackedTile {
  static constexpr int warps = 4;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<32 * warps, 6>, LightKernel>;
  using Worker = const typename Policy::member_type&;

  /// Tasks of different rows would take their products in turn, so each then gets a warp.
  static Policy policy(const Space& space, const TileInput<float>& input) {
    const std::int64_t columns = std::int64_t{input.task_count} * (input.shares_rows ? 9 : 16);
    return Policy(space, static_cast<int>(divide_up<std::int64_t>(columns, 16 * warps)), warps, 32);
  }

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static void run([[maybe_unused]] Worker team,
                                              [[maybe_unused]] const TileInput<float>& input,
                                              [[maybe_unused]] const Step& step) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    PackedStrip<Step> strip{input, step, static_cast<int>(threadIdx.x % 32)};
    const int warp = team.league_rank() * warps + team.team_rank();
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      const int own = strip.lane / 4 + 8 * j;
      const int packed = warp % 9 * 16 + own;  // nine warps take 16 tasks
      strip.take(j, input.shares_rows ? warp / 9 * 16 + packed / 9 : warp,
                 input.shares_rows ? packed % 9 : own);
    }
    strip.run();
#endif
  }
};

}  // namespace kokkr::detail
