// A system's copy in single precision, on which symmetric QMR takes half the time. It solves for a
// correction to X from the true residual, so rounding can slow a solve, but not falsify it.
//
// Carson and Higham, SIAM J. Sci. Comput. 40, A817 (2018), doi:10.1137/17M1140819.
#pragma once

#include <kokkr/krylov/thinning.hpp>
#include <kokkr/krylov/workspace.hpp>

namespace kokkr::detail {

/// A thread's elements of a plane: on a CPU all, and on a GPU so that a warp's lie together.
template <class Space>
struct PlaneShare {
  static constexpr int row_step = on_host<Space> ? 1 : 4, column_step = on_host<Space> ? 1 : 8;
  static constexpr int threads = row_step * column_step;

  KOKKOS_FUNCTION explicit PlaneShare(std::ptrdiff_t thread)
      : plane(thread / threads),
        first_row(static_cast<int>(thread % row_step)),
        first_column(static_cast<int>(thread % threads / row_step)) {}

  std::ptrdiff_t plane;
  int first_row, first_column;
};

/// Copies the blocks of a matrix into single precision, whose padding is another.
template <class Space>
struct RoundMatrix {
  int size;
  bool in_halves, in_nines;
  const double* from;
  float* to;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t thread) const {
    using Share = PlaneShare<Space>;
    const auto [plane, first_row, first_column] = Share(thread);
    const LayoutFor<double, Space> wide{size, size};
    const LayoutFor<float, Space> narrow{size, size};
    for (int column = first_row; column < size; column += Share::row_step) {  // the summed index
      for (int row = first_column; row < size; row += Share::column_step) {
        const auto value =
            static_cast<float>(from[plane * wide.matrix_plane() + wide.matrix_offset(row, column)]);
        float* own = to + plane * narrow.matrix_plane();
        if (in_nines) {
          store_in_nines(to + (plane - plane % 2) * NinesLayout::matrix_plane,
                         static_cast<int>(plane % 2), row, column, value);
        } else if (in_halves) {
          store_in_halves(own, {size, size}, row, column, value);
        } else {
          own[narrow.matrix_offset(row, column)] = value;
        }
      }
    }
  }
};

/// At one place of two vectors.
struct Reals {
  double exact;
  float rounded;
};

struct RoundReal {
  KOKKOS_FUNCTION void operator()(const Reals& found, double& /*exact*/, float& rounded) const {
    rounded = static_cast<float>(found.exact);
  }
};

struct TakeCorrection {
  KOKKOS_FUNCTION void operator()(const Reals& found, double& x, float& correction) const {
    if (is_finite(found.rounded)) x = found.exact + found.rounded;  // or else the column stalls
    correction = 0;
  }
};

/// Hands `Exchange` the same reals of two vectors, one in each precision.
template <class Space, class Exchange>
struct AcrossPrecisions {
  const Task* tasks;
  const Control* controls;  // of which only the active columns count; null means all
  int rows, columns;
  bool in_nines;
  double* exact;
  float* rounded;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t thread) const {
    using Share = PlaneShare<Space>;
    const auto [index, first_row, first_column] = Share(thread);
    const Task& task = tasks[index / 2];
    for (int column = first_column; column < columns; column += Share::column_step) {
      if (controls != nullptr && controls[task.source * columns + column].active == 0) continue;
      for (int row = first_row; row < rows; row += run * Share::row_step)
        on_run(task.block, static_cast<int>(index % 2), row, column);
    }
  }

  /// A GPU's thread loads several rows before it waits.
  static constexpr int run = on_host<Space> ? 1 : 4;

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real& at(Real* vector, std::ptrdiff_t block, int part, int row,
                                       int column) const {
    if (!on_host<Space> && std::is_same_v<Real, float> && in_nines)
      return vector[2 * block * NinesLayout::vector_plane +
                    NinesLayout::vector_offset(part, row, column)];
    const LayoutFor<Real, Space> layout{rows, columns};
    return vector[(2 * block + part) * layout.vector_plane() + layout.vector_offset(row, column)];
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_run(int block, int part, int first_row, int column) const {
    const auto row = [&](int k) { return first_row + k * PlaneShare<Space>::row_step; };
    const auto wide = [&](int k) -> double& { return at(exact, block, part, row(k), column); };
    const auto narrow = [&](int k) -> float& { return at(rounded, block, part, row(k), column); };
    Reals found[run] = {};
    KOKKR_UNROLL
    for (int k = 0; k < run; ++k) {
      if (row(k) < rows) found[k] = {wide(k), narrow(k)};
    }
    KOKKR_UNROLL
    for (int k = 0; k < run; ++k) {
      if (row(k) < rows) Exchange()(found[k], wide(k), narrow(k));
    }
  }
};

template <class Space>
class RoundedSystem {
 public:
  using Exact = Workspace<double, Space>;

  /// Of the matrix and the diagonal that are bound to `exact`, which must outlive it.
  RoundedSystem(const Exact& exact, bool thinned)
      : workspace(exact.space, Plan<float, Space>(exact.plan), Initial::zero), exact_(exact) {
    workspace.add_directions(Initial::any);
    workspace.x = workspace.scratch;
    workspace.b = workspace.directions->w;  // which a start reads before it writes it
    workspace.spread = exact.spread;
    round_matrix();
    if (exact.adds_diagonal) round_diagonal();
    if (thinned) thin_out(exact.space, Access::storage(*exact.a).values(), workspace.plan);
  }

  /// Makes the active columns of the exact scratch vector the right-hand side.
  void take_residual() const {
    exchange<RoundReal>("kokkr::round_residual", exact_.scratch, *workspace.b,
                        exact_.controls.data());
  }

  /// Moves what the active columns have gained into the exact X.
  void give_correction() const {
    exchange<TakeCorrection>("kokkr::add_correction", *exact_.x, *workspace.x,
                             exact_.controls.data());
  }

  Workspace<float, Space> workspace;

 private:
  Range<Space> over_planes(std::size_t blocks) const {
    return {workspace.space, 0,
            static_cast<std::ptrdiff_t>(2 * blocks * PlaneShare<Space>::threads)};
  }

  bool in_nines(const BlockVector<float, Space>& vector) const {
    return workspace.a_in_halves && vector.block_rows() == NinesLayout::size &&
           vector.block_columns() == NinesLayout::size;
  }

  void round_matrix() {
    const MatrixShape& a = Access::shape(*exact_.a);
    workspace.a = Access::make<BlockMatrix<float, Space>>(workspace.space, a.pattern, a.block_size,
                                                          a.sharing, Initial::any);
    workspace.a_in_halves = takes_halves(workspace.plan.tile, a.block_size);
    Kokkos::parallel_for(
        "kokkr::round_matrix", over_planes(std::size_t{1} * a.sharing.members * a.stored_blocks),
        RoundMatrix<Space>{a.block_size, workspace.a_in_halves, in_nines(*workspace.x),
                           Access::storage(*exact_.a).data(),
                           Access::storage(*workspace.a).data()});
  }

  void round_diagonal() {
    const VectorShape& x = workspace.plan.vector;
    workspace.diagonal = Access::make<BlockVector<float, Space>>(workspace.space, x.pattern,
                                                                 x.block_rows, 1, Initial::any);
    workspace.adds_diagonal = true;
    exchange<RoundReal>("kokkr::round_diagonal", *exact_.diagonal, *workspace.diagonal, nullptr);
  }

  template <class Exchange>
  void exchange(const char* label, const BlockVector<double, Space>& exact,
                const BlockVector<float, Space>& rounded, const Control* controls) const {
    Kokkos::parallel_for(
        label, over_planes(workspace.plan.tasks.size()),
        AcrossPrecisions<Space, Exchange>{
            workspace.plan.tasks.data(), controls, exact.block_rows(), exact.block_columns(),
            in_nines(rounded), Access::storage(exact).data(), Access::storage(rounded).data()});
  }

  const Exact& exact_;
};

}  // namespace kokkr::detail
