// The tile for tensor cores. A warp takes 16 columns of a block, a multiple of eight rows at a
// time, and forms Y^T = X^T A^T. With DeviceLayout the operands go straight from global memory into
// the fragments, and a lane's results are the elements that it would load of X: lane 4 g + t has
// columns g and g + 8, and rows t, t + 4, t + 8 and so on.
#pragma once

#include <kokkr/block/tile/bulk_prefetch.hpp>
#include <kokkr/block/tile/tensor_sums.hpp>

namespace kokkr::detail {

/// How a kernel is cut. Every number trades registers, and so warps, against loads and their
/// latency.
template <int Size, int Eights, int Panels, int Teams, int Rows, bool ForFewTasks = false>
struct TensorShape {
  static constexpr int size = Size;      // of a square block, or 0 for any block
  static constexpr int eights = Eights;  // of rows, at a time
  static constexpr int panels = Panels;  // that are loaded before the first is multiplied
  static constexpr int teams = Teams;    // that a multiprocessor has room for
  static constexpr int rows = Rows;      // of a lane, that a step takes at a time
  /// A lane then loads two pairs at once, and A, which is hardly shared, leaves the cache to X.
  static constexpr bool for_few_tasks = ForFewTasks;
};

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// Adds the sums of the four lanes that share a column, and each stores one. The whole warp must
/// call it.
template <class Real, int size>
__device__ __forceinline__ void store_sums(const TileInput<Real>& input, const Task& task,
                                           int column, int lane, const Sums<Real, size>& sums) {
  Real own = 0;
#pragma unroll
  for (int sum = 0; sum < size; ++sum) {
    Real total = sums.value[sum];
    total += __shfl_xor_sync(~0U, total, 1);
    total += __shfl_xor_sync(~0U, total, 2);
    if (sum == lane % 4) own = total;
  }
  if (lane % 4 < size && column < input.columns) input.partial(task, column, size, lane % 4) = own;
}

/// A plain pass runs backwards. So it starts on what a product's sweep has left in the cache, and
/// ends where the next one starts.
template <class Step, int Warps, class Team>
__device__ __forceinline__ int warp_in_sweep(const Team& team) {
  const int place =
      Step::multiplies ? team.league_rank() : team.league_size() - 1 - team.league_rank();
  return place * Warps + team.team_rank();
}

/// The tasks of a row run at one time, and would else all wait for each of its blocks in turn.
template <class Real>
__device__ __forceinline__ void fetch_row(const TileInput<Real>& input, int plane, const Task& task,
                                          int lane) {
  if (lane < input.pair_count(task))
    prefetch_block(input.factors.a, input.pairs[task.first_pair + lane].a, plane);
  __syncwarp();
}

/// One warp's columns of a task.
template <class Real, class Shape, bool InHalves, class Step>
struct TensorStrip {
  const TileInput<Real>& input;
  const Step& step;
  DeviceLayout layout;
  Task task;
  int first_column, lane;
  Sums<Real, Step::sums> sums[2] = {};
  bool works[2] = {};
  Packing packing[2] = {};

  __device__ __forceinline__ void run() {
#pragma unroll
    for (int j = 0; j < 2; ++j) {  // here these loads wait together with the first pair's
      works[j] = works_on(layout, step, task, column(j));
      if constexpr (InHalves)
        packing[j] = step.packing_of_factor(task.source * layout.columns +
                                            min(column(j), layout.columns - 1));
    }
    constexpr int rows = 8 * Shape::eights;
    constexpr int last_eights = (Shape::size % rows + 7) / 8;
    const int end = Shape::size > 0 ? Shape::size / rows * rows : layout.rows;
#pragma unroll 1
    for (int first_row = 0; first_row < end; first_row += rows) on_rows<Shape::eights>(first_row);
    if constexpr (last_eights > 0) on_rows<last_eights>(end);
#pragma unroll
    for (int j = 0; j < 2; ++j) store_sums(input, task, column(j), lane, sums[j]);
  }

  __device__ __forceinline__ int column(int j) const { return first_column + lane / 4 + 8 * j; }

  template <int Eights>
  __device__ __forceinline__ auto empty_product() const {
    if constexpr (InHalves) {
      return SumsOfHalves<Eights>{{packing[0], packing[1]}};
    } else {
      return TensorSums<Real, Eights, Shape::for_few_tasks>{};
    }
  }

  template <int Eights>
  __device__ __forceinline__ void on_rows(int first_row) {
    constexpr int rows_at_once = Eights == 1 ? 2 : Eights == Shape::eights ? Shape::rows : Eights;
    auto product = empty_product<Eights>();
    if constexpr (Step::multiplies) multiply(product, first_row);
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      Complex<Real> y[2 * Eights];
#pragma unroll
      for (int i = 0; i < 2 * Eights; ++i) y[i] = product(i, j);
      if (works[j])
        update_column<rows_at_once>(input, layout, step, task, first_row + lane % 4, column(j), y,
                                    sums[j], packing[j]);
    }
    __syncwarp();
  }

  template <class Product>
  __device__ __forceinline__ void multiply(Product& product, int first_row) const {
    const Real* x = input.factors.x + 4 * first_column + lane;
    const Pair* pairs = input.pairs + task.first_pair;
    Pair next = task.head;
    constexpr int pairs_at_once = Shape::for_few_tasks ? 2 : 1;
#pragma unroll pairs_at_once
    for (int left = input.pair_count(task); left > 0; --left) {
      if (left == 1 && lane + first_column + first_row == 0) fetch_upcoming();
      const Pair pair = next;
      next = *++pairs;
      add_pair(product,
               {layout, input.factors.a + std::ptrdiff_t{pair.a} * (2 * layout.matrix_plane()),
                4 * first_row + lane, x + std::ptrdiff_t{pair.x} * (2 * layout.vector_plane())});
    }
  }

  template <class Product>
  __device__ __forceinline__ void add_pair(Product& product, Panels<Real> from) const {
    // The last run takes an odd panel along, so that no wait for memory serves that alone.
    constexpr int odd = (Shape::size + 3) / 4 % Shape::panels;
    constexpr int last = Shape::size == 0 ? 0 : odd < 2 ? Shape::panels + odd : odd;
    int panels = layout.padded_rows() / 4 - last;
#pragma unroll 1
    for (; panels >= Shape::panels; panels -= Shape::panels, from.skip(Shape::panels))
      product.template add<Shape::panels>(from);
    if constexpr (last > 0) {
      product.template add<last>(from);
    } else {
#pragma unroll 1
      for (; panels > 0; --panels, from.skip(1)) product.template add<1>(from);
    }
  }

  /// Any sooner than the last pair, they would push other blocks out of the cache.
  __device__ __forceinline__ void fetch_upcoming() const {
    const Upcoming<Real> upcoming = step.upcoming();
#pragma unroll
    for (const Real* vector : upcoming.vectors) {
      if (vector != nullptr) prefetch_block(vector, task.block, layout.vector_plane());
    }
  }
};
#endif

/// `InHalves` is for an A that is stored so.
template <class Real, class Space, class Shape, bool InHalves = false>
struct TensorTile {
  static constexpr int warps = 4;
  using Policy =
      Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<32 * warps, Shape::teams>, LightKernel>;
  using Worker = const typename Policy::member_type&;

  static Policy policy(const Space& space, const TileInput<Real>& input) {
    return Policy(space, divide_up(input.task_count * divide_up(input.columns, 16), warps), warps,
                  32);
  }

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static void run([[maybe_unused]] Worker team,
                                              [[maybe_unused]] const TileInput<Real>& input,
                                              [[maybe_unused]] const Step& step) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    constexpr int size = Shape::size;
    const DeviceLayout layout =
        size > 0 ? DeviceLayout{size, size} : DeviceLayout{input.rows, input.columns};
    const int strips = (layout.columns + 15) / 16;
    const int index = warp_in_sweep<Step, warps>(team);
    if (index / strips >= input.task_count) return;
    const Task task = input.tasks[index / strips];
    if (input.skips(task)) return;
    TensorStrip<Real, Shape, InHalves, Step> strip{
        input, step, layout, task, index % strips * 16, static_cast<int>(threadIdx.x % 32)};
    if (Step::multiplies && !Shape::for_few_tasks && index % 16 == 0)
      fetch_row(input, layout.matrix_plane(), task, strip.lane);
    strip.run();
#endif
  }
};

}  // namespace kokkr::detail
