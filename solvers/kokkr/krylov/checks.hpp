// The steps around the recurrences: those that start them, and those that measure.
#pragma once

#include <kokkr/krylov/workspace.hpp>

namespace kokkr::detail {

/// The 1-norm and, scaled, the squared 2-norm of b. The first gives a scale that is safe for the
/// second.
template <class Real>
struct MeasureRightHandSide : PlainStep<Real, 2> {
  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int column) const {
    return [s = this, block = this->b_block(task), scale = this->scale(column)](const auto& here,
                                                                                auto& sum) {
      const auto b = here.load(s->b, block);
      sum.add(0, magnitude(b));
      sum.add(1, squared_norm(scale * b));
    };
  }
};

template <class Real>
struct ClearSolution : PlainStep<Real, 0> {
  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int /*column*/) const {
    return [s = this](const auto& here, auto& /*sum*/) {
      here.clear(s->x);
      here.clear(s->scratch);
    };
  }
};

template <class Real>
struct Copy : PlainStep<Real, 0> {
  const Real* from;
  Real* to;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int /*column*/) const {
    return [s = this](const auto& here, auto& /*sum*/) { here.store(s->to, here.load(s->from)); };
  }
};

/// Moves the progress of a preconditioned recurrence into X.
template <class Real>
struct Correct : PlainStep<Real, 0> {
  const Real* change;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int /*column*/) const {
    return [s = this](const auto& here, auto& /*sum*/) {
      here.store(s->x, here.load(s->x) + here.load(s->change));
      here.clear(s->iterate);
    };
  }
};

/// w = (b - A x) / |b|, and no directions yet.
template <class Real>
struct Start : ProductStep<Real, 3> {
  bool symmetric, packs;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int column) const {
    return [s = this, block = this->b_block(task), scale = this->scale(column),
            shadow = this->shadow(task, column), packing = this->first_packing(packs, column)](
               const auto& here, const auto& a_x, auto& sum) {
      const auto w = scale * (here.load(s->b, block) - a_x);
      sum.add(0, squared_norm(w));
      sum.add(1, (s->symmetric ? w : shadow.at(here)) * w);
      here.store(s->w, w, packing);
      here.clear(s->u);
      if (!s->symmetric) here.clear(s->v);
      here.clear(s->p);
      here.clear(s->d);
    };
  }
};

/// Leaves r in the scratch vector, which holds b + r, or zeros if x is zero.
template <class Real>
struct LeaveResidual : PlainStep<Real, 0> {
  bool x_is_zero;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int /*column*/) const {
    return [s = this, block = this->b_block(task)](const auto& here, auto& /*sum*/) {
      const auto b = here.load(s->b, block);
      here.store(s->scratch, s->x_is_zero ? b : here.load(s->scratch) - b);
    };
  }
};

/// The true residual r = b - A x. Leaves b + r in the scratch vector if asked.
template <class Real>
struct MeasureResidual : ProductStep<Real, 1> {
  static constexpr bool is_frequent = std::is_same_v<Real, double>;

  bool for_forms;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int column) const {
    return [s = this, block = this->b_block(task), scale = this->scale(column)](
               const auto& here, const auto& a_x, auto& sum) {
      const auto b = here.load(s->b, block);
      const auto r = b - a_x;
      sum.add(0, squared_norm(scale * r));
      if (s->for_forms) here.store(s->scratch, b + r);
    };
  }
};

/// Fills the scratch vector with random phases, times x / |b| if asked. In A times that, nothing
/// cancels.
template <class Real>
struct Scramble : PlainStep<Real, 0> {
  int seed;
  bool times_x;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int column) const {
    return [s = this, scale = this->scale(column),
            phases = Shadow<Real>::of(this->shadow_table, task, seed)](const auto& here,
                                                                       auto& /*sum*/) {
      const auto phase = phases.at(here);
      here.store(s->scratch, s->times_x ? phase * (scale * here.load(s->x)) : phase);
    };
  }
};

/// The squared norm of a product, and its dot product with random phases.
template <class Real>
struct MeasureProduct : ProductStep<Real, 3> {
  int seed;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int /*column*/) const {
    return [phases = Shadow<Real>::of(this->shadow_table, task, seed)](
               const auto& here, const auto& product, auto& sum) {
      sum.add(0, squared_norm(product));
      sum.add(1, phases.at(here) * product);
    };
  }
};

/// x^T D x.
template <class Real>
struct MeasureDiagonal : PlainStep<Real, 2> {
  Diagonal<Real> diagonal;

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int /*column*/) const {
    return [s = this](const auto& here, auto& sum) {
      const auto x = here.load(s->x);
      sum.add(0, x * (s->diagonal.at(here) * x));
    };
  }
};

/// Keeps a step's sums for the host to read.
template <class Real, int size>
struct KeepSums : Columns<Real> {
  double* totals;

  KOKKOS_FUNCTION void operator()(int column, const double* sums) const {
    for (int sum = 0; sum < size; ++sum)
      totals[std::ptrdiff_t{column} * max_sums + sum] = sums[sum];
  }
};

}  // namespace kokkr::detail
