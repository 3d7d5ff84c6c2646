// The tile for FP64 tensor cores. A warp takes 16 columns of a block, 16 rows at a time, and forms
// Y^T = X^T A^T from three real products. With DeviceLayout the operands go straight from global
// memory into the fragments, and a lane's results are the elements that it would load of X:
// lane 4 g + t has columns g and g + 8, and rows t, t + 4, t + 8 and t + 12.
#pragma once

#include <kokkr/base/numbers.hpp>
#include <kokkr/block/tile/job.hpp>
#include <kokkr/block/tile/layout.hpp>

namespace kokkr::detail {

#if defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ARCH_KEPLER) &&   \
    !defined(KOKKOS_ARCH_MAXWELL) && !defined(KOKKOS_ARCH_PASCAL) && \
    !defined(KOKKOS_ARCH_VOLTA) && !defined(KOKKOS_ARCH_TURING75)
inline constexpr bool has_tensor_cores = true;
#else
inline constexpr bool has_tensor_cores = false;
#endif

/// `Size` is the block size where it is known when compiling, and otherwise 0.
template <class Space, int Size>
struct TensorTile {
  // Four teams of four warps leave 128 registers to a lane: enough to load a whole pair at once.
  static constexpr int warps = 4;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<32 * warps, 4>, LightKernel>;
  using Worker = const typename Policy::member_type&;

  static Policy policy(const Space& space, const Job<double>& job) {
    return Policy(space, divide_up(job.task_count * divide_up(job.columns, 16), warps), warps, 32);
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  /// y (16 x 8) += x (16 x 8) a (8 x 8), in the fragments of the PTX manual's mma.m16n8k8.
  __device__ __forceinline__ static void multiply_add(double (&y)[4], const double (&x)[4],
                                                      const double (&a)[2]) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+d"(y[0]), "+d"(y[1]), "+d"(y[2]), "+d"(y[3])
        : "d"(x[0]), "d"(x[1]), "d"(x[2]), "d"(x[3]), "d"(a[0]), "d"(a[1]));
#else
    for (int k = 0; k < 2; ++k) {
      for (int j = 0; j < 2; ++j) {
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
            : "+d"(y[2 * j]), "+d"(y[2 * j + 1])
            : "d"(x[2 * k + j]), "d"(a[k]));
      }
    }
#endif
  }

  /// Adds two panels of one pair to y[product][eight rows][fragment]. `a` and `x` point at this
  /// lane's element of the first panel.
  __device__ __forceinline__ static void add_panels(double (&y)[3][2][4],
                                                    const DeviceLayout& layout, const double* a,
                                                    const double* x, int panels, int rows,
                                                    int columns) {
    double left[3][4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const double* from = x + i / 2 * layout.vector_panel() + i % 2 * 32;
      const bool present = i / 2 < panels && (Size > 0 || i % 2 * 8 < columns);
      left[0][i] = present ? read_only(from) : 0;
      left[1][i] = present ? read_only(from + layout.vector_plane()) : 0;
      left[2][i] = left[0][i] + left[1][i];
    }
#pragma unroll
    for (int n = 0; n < 2; ++n) {
      if (8 * n >= rows) break;
      double right[3][2];
#pragma unroll
      for (int k = 0; k < 2; ++k) {
        const double* from = a + k * layout.matrix_panel() + n * 32;
        right[0][k] = k < panels ? read_only(from) : 0;
        right[1][k] = k < panels ? read_only(from + layout.matrix_plane()) : 0;
        right[2][k] = right[0][k] + right[1][k];
      }
#pragma unroll
      for (int part = 0; part < 3; ++part) multiply_add(y[part][n], left[part], right[part]);
    }
  }

  /// y[j][i] = (A X)(first_row + t + 4 i, first_column + g + 8 j)
  __device__ __forceinline__ static void multiply(Complex<double> (&y)[2][4],
                                                  const Job<double>& job,
                                                  const DeviceLayout& layout, const Task& task,
                                                  int first_row, int first_column, int lane) {
    const int panels = layout.padded_rows() / 4;
    const double* a = job.factors.a + 4 * first_row + lane;
    const double* x = job.factors.x + 4 * first_column + lane;
    double sum[3][2][4] = {};
    const Pair* pairs = job.pairs + task.first_pair;
    Pair next = *pairs;
#pragma unroll 1
    for (int left = job.pair_count(task); left > 0; --left) {
      const double* a_block = a + std::ptrdiff_t{next.a} * (2 * layout.matrix_plane());
      const double* x_block = x + std::ptrdiff_t{next.x} * (2 * layout.vector_plane());
      next = *++pairs;
#pragma unroll 2
      for (int panel = 0; panel < panels; panel += 2) {
        add_panels(sum, layout, a_block + panel * layout.matrix_panel(),
                   x_block + panel * layout.vector_panel(), panels - panel, layout.rows - first_row,
                   layout.columns - first_column - lane / 4);
      }
    }
#pragma unroll
    for (int j = 0; j < 2; ++j) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int at = 2 * j + i % 2;
        y[j][i] = from_three_products(sum[0][i / 2][at], sum[1][i / 2][at], sum[2][i / 2][at]);
      }
    }
  }
#endif

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static void run([[maybe_unused]] Worker team,
                                              [[maybe_unused]] const Job<double>& job,
                                              [[maybe_unused]] const Step& step) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const DeviceLayout layout =
        Size > 0 ? DeviceLayout{Size, Size} : DeviceLayout{job.rows, job.columns};
    const int strips = (layout.columns + 15) / 16;
    const int strip = team.league_rank() * warps + team.team_rank();
    if (strip / strips >= job.task_count) return;
    const Task task = job.tasks[strip / strips];
    if (job.skips(task)) return;
    const int lane = threadIdx.x % 32;
    const int first_column = strip % strips * 16;

    Sums<double, Step::sums> sums[2];
    for (int first_row = 0; first_row < layout.rows; first_row += 16) {
      Complex<double> y[2][4] = {};
      if constexpr (Step::multiplies) multiply(y, job, layout, task, first_row, first_column, lane);
#pragma unroll
      for (int j = 0; j < 2; ++j) {
        update_column(job, layout, step, task, first_row + lane % 4,
                      first_column + lane / 4 + 8 * j, y[j], sums[j]);
      }
      __syncwarp();
    }
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      const int column = first_column + lane / 4 + 8 * j;
#pragma unroll
      for (int sum = 0; sum < Step::sums; ++sum) {
        double total = sums[j].value[sum];
        total += __shfl_xor_sync(~0U, total, 1);
        total += __shfl_xor_sync(~0U, total, 2);
        if (lane % 4 == 0 && column < layout.columns) {
          job.partial(task, column, Step::sums, sum) = total;
        }
      }
    }
#endif
  }
};

}  // namespace kokkr::detail
