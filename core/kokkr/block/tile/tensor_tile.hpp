// The tile for tensor cores. A warp takes 16 columns of a block, a multiple of eight rows at a
// time, and forms Y^T = X^T A^T from three real products. With DeviceLayout the operands go
// straight from global memory into the fragments, and a lane's results are the elements that it
// would load of X: lane 4 g + t has columns g and g + 8, and rows t, t + 4, t + 8 and so on.
#pragma once

#include <kokkr/block/tile/input.hpp>
#include <kokkr/block/tile/layout.hpp>
#include <kokkr/block/tile/tensor_core.hpp>

namespace kokkr::detail {

/// How a kernel is cut. Every number trades registers, and so warps, against loads and their
/// latency.
template <int Size, int Eights, int Panels, int Teams, int PairsAtOnce = 1>
struct TensorShape {
  static constexpr int size = Size;      // of a square block, or 0 for any block
  static constexpr int eights = Eights;  // of rows, at a time
  static constexpr int panels = Panels;  // that are loaded before the first is multiplied
  static constexpr int teams = Teams;    // that a multiprocessor has room for
  static constexpr int pairs_at_once = PairsAtOnce;
  static constexpr int warps = 4;
  static constexpr bool streams_a = false;
  KOKKOS_FUNCTION static int lead() { return sizeof(int) - 1; }
  KOKKOS_FUNCTION static bool fetch_a() { return true; }
};

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// Adds the sums of the four lanes that share a column. The whole warp must call it.
template <class Real, int size>
__device__ __forceinline__ void store_sums(const TileInput<Real>& input, const Task& task,
                                           int column, int lane, const Sums<Real, size>& sums) {
#pragma unroll
  for (int sum = 0; sum < size; ++sum) {
    Real total = sums.value[sum];
    total += __shfl_xor_sync(~0U, total, 1);
    total += __shfl_xor_sync(~0U, total, 2);
    if (lane % 4 == 0 && column < input.columns) input.partial(task, column, size, sum) = total;
  }
}

/// A lane's part of 8 Eights rows and 16 columns of a product.
template <class Real, class Shape, int Eights>
struct TensorSums {
  DeviceLayout layout;
  Real sum[Eights][3][4] = {};  // [eight rows][real product][fragment]

  /// `a` and `x` point at this lane's element of the first panel, and then of the one after these.
  template <int Panels>
  __device__ __forceinline__ void add_panels(const Real*& a, const Real*& x) {
    Real left[3][2 * Panels], right[Eights][3][Panels];
#pragma unroll
    for (int k = 0; k < Panels; ++k, a += layout.matrix_panel(), x += layout.vector_panel()) {
#pragma unroll
      for (int part = 0; part < 2; ++part) {
#pragma unroll
        for (int j = 0; j < 2; ++j)
          left[part][2 * k + j] = read_only(x + part * layout.vector_plane() + 32 * j);
#pragma unroll
        for (int n = 0; n < Eights; ++n) {
          const Real* from = a + part * layout.matrix_plane() + 32 * n;
          right[n][part][k] = Shape::streams_a ? __ldcs(from) : read_only(from);
        }
      }
    }
#pragma unroll
    for (int k = 0; k < 2 * Panels; ++k) left[2][k] = left[0][k] + left[1][k];
#pragma unroll
    for (int n = 0; n < Eights; ++n) {
#pragma unroll
      for (int k = 0; k < Panels; ++k) right[n][2][k] = right[n][0][k] + right[n][1][k];
#pragma unroll
      for (int part = 0; part < 3; ++part)
        multiply_add<Panels>(sum[n][part], left[part], right[n][part]);
    }
  }

  __device__ __forceinline__ void add_pair(const Real* a, const Real* x) {
    // The last run takes an odd panel along, so that no wait for memory serves that alone.
    constexpr int all = (Shape::size + 3) / 4;
    constexpr int last = Shape::size == 0          ? 0
                         : all % Shape::panels < 2 ? Shape::panels + all % Shape::panels
                                                   : all % Shape::panels;
    int panels = layout.padded_rows() / 4 - last;
#pragma unroll 1
    for (; panels >= Shape::panels; panels -= Shape::panels) add_panels<Shape::panels>(a, x);
    if constexpr (last > 0) {
      add_panels<last>(a, x);
    } else {
#pragma unroll 1
      for (; panels > 0; --panels) add_panels<1>(a, x);
    }
  }

  /// Of the row t + 4 i and the column g + 8 j.
  __device__ __forceinline__ Complex<Real> operator()(int i, int j) const {
    const int at = 2 * j + i % 2;
    return from_three_products(sum[i / 2][0][at], sum[i / 2][1][at], sum[i / 2][2][at]);
  }
};

/// One warp's columns of a task.
template <class Real, class Shape, class Step>
struct TensorStrip {
  const TileInput<Real>& input;
  const Step& step;
  DeviceLayout layout;
  Task task;
  int first_column, lane;
  Sums<Real, Step::sums> sums[2] = {};

  __device__ __forceinline__ void run() {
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
  __device__ __forceinline__ void on_rows(int first_row) {
    TensorSums<Real, Shape, Eights> product{layout};
    if constexpr (Step::multiplies) multiply(product, first_row);
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      Complex<Real> y[2 * Eights];
#pragma unroll
      for (int i = 0; i < 2 * Eights; ++i) y[i] = product(i, j);
      update_column<(Eights == 2 || Eights == 4 ? 4
                     : Eights == 1              ? 2
                                   : Eights)>(input, layout, step, task, first_row + lane % 4,
                                              column(j), y, sums[j]);
    }
    __syncwarp();
  }

  template <class Product>
  __device__ __forceinline__ void multiply(Product& product, int first_row) const {
    const Real* a = input.factors.a + 4 * first_row + lane;
    const Real* x = input.factors.x + 4 * first_column + lane;
    const Pair* pairs = input.pairs + task.first_pair;
    Pair next = task.head;
    constexpr int pairs_at_once = Shape::pairs_at_once;
#pragma unroll pairs_at_once
    for (int left = input.pair_count(task); left > 0; --left) {
      if (left == Shape::lead() && lane + first_column + first_row == 0) fetch_upcoming();
      const Pair pair = next;
      next = *++pairs;
      product.add_pair(a + std::ptrdiff_t{pair.a} * (2 * layout.matrix_plane()),
                       x + std::ptrdiff_t{pair.x} * (2 * layout.vector_plane()));
    }
  }

  __device__ __forceinline__ void fetch_upcoming() const {
    const Upcoming<Real> upcoming = step.upcoming();
#pragma unroll
    for (const Real* vector : upcoming.vectors) {
      if (vector != nullptr) prefetch_block(vector, task.block, layout.vector_plane());
    }
  }

  /// The tasks of a row run at one time, and would else all wait for each of its blocks in turn.
  __device__ __forceinline__ void fetch_row() const {
    if (lane < input.pair_count(task))
      prefetch_block(input.factors.a, input.pairs[task.first_pair + lane].a, layout.matrix_plane());
    __syncwarp();
  }
};
#endif

template <class Real, class Space, class Shape>
struct TensorTile {
  static constexpr int warps = Shape::warps;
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
    const int index = team.league_rank() * warps + team.team_rank();
    if (index / strips >= input.task_count) return;
    const Task task = input.tasks[index / strips];
    if (input.skips(task)) return;
    TensorStrip<Real, Shape, Step> strip{
        input, step, layout, task, index % strips * 16, static_cast<int>(threadIdx.x % 32)};
    if (Step::multiplies && !Shape::streams_a && Shape::fetch_a() && team.team_rank() == 0)
      strip.fetch_row();
    strip.run();
#endif
  }
};

}  // namespace kokkr::detail
