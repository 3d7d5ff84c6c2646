// The tensor tile for blocks of up to four rows. A warp takes four columns, and one 8 x 8 product
//   [X_re X_im]^T [A_re^T A_im^T]
// gives all four real products of a pair, from one load of each operand. Floats are widened.
#pragma once

#include <kokkr/block/tile/tensor_tile.hpp>

namespace kokkr::detail {

template <class Real, class Space>
struct NarrowTensorTile {
  static constexpr int warps = 4;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<32 * warps, 8>, LightKernel>;
  using Worker = const typename Policy::member_type&;

  static Policy policy(const Space& space, const TileInput<Real>& input) {
    return Policy(space, divide_up(input.task_count * divide_up(input.columns, 4), warps), warps,
                  32);
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  /// Lane 4 g + t < 16 gets (A X)(t, column), where `column` follows g % 4.
  __device__ __forceinline__ static Complex<double> multiply(const TileInput<Real>& input,
                                                             const DeviceLayout& layout,
                                                             const Task& task, int column,
                                                             int lane) {
    const int g = lane / 4;
    const Real* a =
        input.factors.a + g % 2 * layout.matrix_plane() + layout.matrix_offset(g / 2, lane % 4);
    const Real* x =
        input.factors.x + g / 4 * layout.vector_plane() + layout.vector_offset(lane % 4, column);
    const Pair* pairs = input.pairs + task.first_pair;
    double with_re = 0;  // this lane's part of X, times each part of A
    double with_im = 0;
#pragma unroll 4
    for (int p = 0; p < input.pair_count(task); ++p) {
      const Pair pair = pairs[p];
      multiply_add_8x8(with_re, with_im,
                       read_only(x + std::ptrdiff_t{pair.x} * (2 * layout.vector_plane())),
                       read_only(a + std::ptrdiff_t{pair.a} * (2 * layout.matrix_plane())));
    }
    return {with_re - __shfl_xor_sync(~0U, with_im, 16),
            with_im + __shfl_xor_sync(~0U, with_re, 16)};
  }
#endif

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static void run([[maybe_unused]] Worker team,
                                              [[maybe_unused]] const TileInput<Real>& input,
                                              [[maybe_unused]] const Step& step) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const DeviceLayout layout{input.rows, input.columns};
    const int strips = (layout.columns + 3) / 4;
    const int strip = team.league_rank() * warps + team.team_rank();
    if (strip / strips >= input.task_count) return;
    const Task task = input.tasks[strip / strips];
    if (input.skips(task)) return;
    const int lane = threadIdx.x % 32;
    const int column = strip % strips * 4 + lane / 4 % 4;

    Complex<Real> y[1] = {};
    if constexpr (Step::multiplies) {
      y[0] = complex_cast<Real>(multiply(input, {narrow_rows, input.columns}, task, column, lane));
    }
    Sums<Real, Step::sums> sums;
    const int own_column = lane < 16 ? column : layout.columns;
    if (works_on(layout, step, task, own_column))
      update_column<1>(input, layout, step, task, lane % 4, own_column, y, sums);
    store_sums(input, task, own_column, lane, sums);
#endif
  }
};

}  // namespace kokkr::detail
