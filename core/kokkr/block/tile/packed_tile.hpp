// The tensor tile for blocks of 9 in halves. A warp's 16 columns run on from one task into the
// next, so that up to three sources share each block of A. Their pairs differ at the rims of their
// zones, and are merged as they come. No column's result depends on those beside it.
#pragma once

#include <climits>

#include <kokkr/block/tile/nines_sums.hpp>
#include <kokkr/block/tile/tensor_tile.hpp>

namespace kokkr::detail {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// What is left of a column's pairs, and where a lane finds its part of their X.
struct PairQueue {
  static constexpr int none = INT_MAX;

  Pair front;  // its x is `none` after the last
  int place, end;
  const float *two, *ninth;

  __device__ __forceinline__ void pop_if(bool wanted, const Pair* pairs) {
    place += wanted ? 1 : 0;
    front = pairs[place];
    if (place >= end) front = {-1, none};
  }
};

template <class Step>
struct PackedStrip {
  static constexpr int size = NinesLayout::size;

  const TileInput<float>& input;
  const Step& step;
  int lane;
  Task tasks[2] = {};
  int columns[2] = {};  // `size` where there is nothing to do

  __device__ __forceinline__ void take(int j, int task, int column) {
    tasks[j] = input.tasks[min(task, input.task_count - 1)];
    columns[j] = input.skips(tasks[j]) || task >= input.task_count ? size : min(column, size);
  }

  __device__ __forceinline__ void run() const {
    const DeviceLayout layout{size, size};
    const bool works[] = {works_on(layout, step, tasks[0], columns[0]),
                          works_on(layout, step, tasks[1], columns[1])};
    SumsOfNines product{};
    if constexpr (takes_packed<Step>) multiply(product);
    fetch_second_column();
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      Sums<float, Step::sums> sums;
      if (works[j]) {
        const auto here = place_in_nines(tasks[j].block, lane % 4, columns[j]);
        update_place<Step>(input, step.on_column(tasks[j], tasks[j].source * size + columns[j]),
                           here, product(here.rows, j), sums, product.packing[j]);
      }
      __syncwarp();
      store_sums(input, tasks[j], columns[j], lane, sums);
    }
  }

  /// Its loads come after the first one's stores. One of its lanes asks for the ninth row.
  __device__ __forceinline__ void fetch_second_column() const {
    const auto here = place_in_nines(tasks[1].block, lane % 4, min(columns[1], size - 1));
    const std::ptrdiff_t index = here.index() + (lane % 4 == 3 ? here.rows.stride : 0);
    const Upcoming<float> upcoming = step.upcoming();
#pragma unroll
    for (const float* vector : upcoming.vectors) {
      if (vector != nullptr) asm volatile("prefetch.global.L2 [%0];" ::"l"(vector + index));
    }
  }

  __device__ __forceinline__ PairQueue queue(int j) const {
    const Task& task = tasks[j];
    const int column = min(columns[j], size - 1);
    const int count = columns[j] < size ? input.pair_count(task) : 0;
    return {count > 0 ? task.head : Pair{-1, PairQueue::none}, task.first_pair,
            task.first_pair + count,
            held(input.factors.x + NinesLayout::vector_offset(0, lane % 4, column)),
            held(input.factors.x + NinesLayout::vector_offset(lane % 2, 8, column))};
  }

  /// The blocks of X ascend with their rows, so the least one belongs to the next block of A.
  /// Returns whether there is one.
  __device__ __forceinline__ bool load_next(PairQueue (&queues)[2], const LaneOfNines& in_a,
                                            FactorsOfNine& to) const {
    const Pair first = queues[0].front.x < queues[1].front.x ? queues[0].front : queues[1].front;
    const int least = __reduce_min_sync(~0U, first.x);
    if (least == PairQueue::none) return false;
    const int a = __reduce_max_sync(~0U, first.x == least ? first.a : -1);
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      PairQueue& own = queues[j];
      const bool takes_part = own.front.a == a;
      const int block = takes_part ? own.front.x : least;
      to.x[j] = {__ldg(in_block<float4, NinesLayout::vector_plane>(own.two, block)),
                 __ldg(in_block<float, NinesLayout::vector_plane>(own.ninth, block)), takes_part};
      own.pop_if(takes_part, input.pairs);
    }
    in_a.load(a, to);
    return true;
  }

  __device__ __forceinline__ void multiply(SumsOfNines& product) const {
    PairQueue queues[] = {queue(0), queue(1)};
    const LaneOfNines in_a(input.factors.a, lane);
#pragma unroll
    for (int j = 0; j < 2; ++j)
      product.packing[j] =
          step.packing_of_factor(tasks[j].source * size + min(columns[j], size - 1));
#pragma unroll 1
    for (FactorsOfNine factors; load_next(queues, in_a, factors);) product.add(factors);
  }
};
#endif

/// A multiprocessor has room for so many `Teams`.
template <class Space, int Teams>
struct PackedTile {
  static constexpr int warps = 4;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<32 * warps, Teams>, LightKernel>;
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
    const int warp = warp_in_sweep<Step, warps>(team);
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      const int own = strip.lane / 4 + 8 * j;
      const int packed = warp % 9 * 16 + own;  // nine warps take 16 tasks
      strip.take(j, input.shares_rows ? warp / 9 * 16 + packed / 9 : warp,
                 input.shares_rows ? packed % 9 : own);
    }
    if (takes_packed<Step> && team.team_rank() == 0)
      fetch_row(input, NinesLayout::matrix_plane, strip.tasks[0], strip.lane);
    strip.run();
#endif
  }
};

}  // namespace kokkr::detail
