// The tile for any back end, in plain Kokkos. Four threads of four vector lanes, half a warp on a
// GPU, take 16 columns of a block. A lane keeps 4 rows x 4 columns in registers.
#pragma once

#include <kokkr/block/tile/input.hpp>
#include <kokkr/block/tile/layout.hpp>

namespace kokkr::detail {

/// The sums of a thread's columns.
template <class Real, int size>
struct ThreadSums {
  Sums<Real, size> column[4];

  KOKKOS_FORCEINLINE_FUNCTION ThreadSums& operator+=(const ThreadSums& other) {
    for (int j = 0; j < 4; ++j) column[j] += other.column[j];
    return *this;
  }
};

/// `Size` is that of a square block where it is known when compiling, and otherwise 0.
template <class Real, class Space, int Size = 0>
struct PortableTile {
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<128, 3>, LightKernel>;
  using Worker = const typename Policy::member_type&;
  using Layout = LayoutFor<Real, Space>;
  static constexpr int team_size = on_host<Space> ? 1 : 32;

  /// Two elements that one instruction loads.
  struct alignas(2 * sizeof(Real)) Two {
    Real value[2];
  };

  static Policy policy(const Space& space, const TileInput<Real>& input) {
    const std::int64_t threads = std::int64_t{4} * input.task_count * divide_up(input.columns, 16);
    return Policy(space, static_cast<int>(divide_up<std::int64_t>(threads, team_size)), team_size,
                  4);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Layout layout_of(const TileInput<Real>& input) {
    return Size > 0 ? Layout{Size, Size} : Layout{input.rows, input.columns};
  }

  /// Elements k and k + 1 of a row of A, where `from` is the first. They are adjacent on a GPU,
  /// where the second may be padding.
  KOKKOS_FORCEINLINE_FUNCTION static Two load_matrix(const Layout& layout, const Real* from,
                                                     int k) {
    if constexpr (on_host<Space>) {
      return {{*from, k + 1 < layout.rows ? from[layout.matrix_offset(0, 1)] : Real{0}}};
    } else {
      return load_two(from);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Two load_two(const Real* from) {
#ifdef __CUDA_ARCH__
    using Native = std::conditional_t<std::is_same_v<Real, double>, double2, float2>;
    const Native two = read_only(reinterpret_cast<const Native*>(from));
    return {{two.x, two.y}};
#else
    return {{from[0], from[1]}};
#endif
  }

  /// Adds the terms k and k + 1. `a` and `x` point at the first of the lane's row and column.
  KOKKOS_FORCEINLINE_FUNCTION static void add_two(Complex<Real> (&y)[4][4], const Layout& layout,
                                                  const Real* a, const Real* x, int k) {
    Two x_re[4];
    Two x_im[4];
    for (int j = 0; j < 4; ++j) {
      x_re[j] = load_two(x + layout.vector_offset(0, 4 * j));
      x_im[j] = load_two(x + layout.vector_plane() + layout.vector_offset(0, 4 * j));
    }
    for (int i = 0; i < 4; ++i) {
      const Two a_re = load_matrix(layout, a + layout.matrix_offset(4 * i, 0), k);
      const Two a_im =
          load_matrix(layout, a + layout.matrix_plane() + layout.matrix_offset(4 * i, 0), k);
      for (int j = 0; j < 4; ++j) {
        for (int h = 0; h < 2; ++h) {
          y[j][i].re += a_re.value[h] * x_re[j].value[h];
          y[j][i].im += a_re.value[h] * x_im[j].value[h];
          y[j][i].re -= a_im.value[h] * x_im[j].value[h];
          y[j][i].im += a_im.value[h] * x_re[j].value[h];
        }
      }
    }
  }

  /// y[j][i] = (A X)(row + 4 i, column + 4 j)
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(Complex<Real> (&y)[4][4],
                                                   const TileInput<Real>& input, const Task& task,
                                                   int row, int column) {
    const Layout layout = layout_of(input);
    const Real* all_a = input.factors.a + layout.matrix_offset(row, 0);
    const Real* all_x = input.factors.x + layout.vector_offset(0, column);
    const Pair* pairs = input.pairs + task.first_pair;
    Pair next = task.head;
    for (int left = input.pair_count(task); left > 0; --left) {
      const Real* a = all_a + std::ptrdiff_t{next.a} * (2 * layout.matrix_plane());
      const Real* x = all_x + std::ptrdiff_t{next.x} * (2 * layout.vector_plane());
      next = *++pairs;
      const auto add_terms = [&](int panel, int k) {
        add_two(y, layout, a + layout.matrix_offset(0, panel) + layout.matrix_offset(0, k),
                x + layout.vector_offset(panel, 0) + k, panel + k);
      };
      if constexpr (Size > 0) {
        KOKKR_UNROLL
        for (int k = 0; k < Size; k += 2) add_terms(k / 4 * 4, k % 4);
      } else {
        KOKKR_ROLLED
        for (int panel = 0; panel < layout.rows; panel += 4) {
          add_terms(panel, 0);
          if (panel + 2 < layout.rows) add_terms(panel, 2);
        }
      }
    }
  }

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static void run(Worker team, const TileInput<Real>& input,
                                              const Step& step) {
    const Layout layout = layout_of(input);
    const int strips = (layout.columns + 15) / 16;
    const std::int64_t thread = std::int64_t{team.league_rank()} * team_size + team.team_rank();
    const int strip = static_cast<int>(thread / 4);
    if (strip / strips >= input.task_count) return;
    const Task task = input.tasks[strip / strips];
    const int first_column = strip % strips * 16 + static_cast<int>(thread % 4);
    if (input.skips(task) || first_column >= layout.columns) return;

    using Totals = ThreadSums<Real, Step::sums>;
    const auto rows_of_lane = [&](int lane, Totals& sums) {
      for (int first = 0; first < layout.rows; first += 16) {
        const int first_row = first + lane;
        if (first_row >= layout.rows) return;
        Complex<Real> y[4][4] = {};
        if constexpr (Step::multiplies) multiply(y, input, task, first_row, first_column);
        KOKKR_UNROLL
        for (int j = 0; j < 4; ++j) {
          if (!works_on(layout, step, task, first_column + 4 * j)) continue;
          update_column<2>(input, layout, step, task, first_row, first_column + 4 * j, y[j],
                           sums.column[j]);
        }
      }
    };
    Totals totals;
    Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, 4), rows_of_lane, totals);
    Kokkos::single(Kokkos::PerThread(team), [&] {
      for (int j = 0; j < 4 && first_column + 4 * j < layout.columns; ++j) {
        for (int sum = 0; sum < Step::sums; ++sum) {
          input.partial(task, first_column + 4 * j, Step::sums, sum) = totals.column[j].value[sum];
        }
      }
    });
  }
};

}  // namespace kokkr::detail

template <class Real, int size>
struct Kokkos::reduction_identity<kokkr::detail::ThreadSums<Real, size>> {
  KOKKOS_FORCEINLINE_FUNCTION static kokkr::detail::ThreadSums<Real, size> sum() { return {}; }
};
