// All the memory of a solve, and the two operations that every step of it is made of.
#pragma once

#include <functional>
#include <optional>

#include <kokkr/block/column_sums.hpp>
#include <kokkr/block/matrix.hpp>
#include <kokkr/block/spread.hpp>
#include <kokkr/block/sweep.hpp>
#include <kokkr/block/vector.hpp>
#include <kokkr/krylov/recurrence.hpp>

namespace kokkr::detail {

/// What every step captures.
template <class Real>
struct State : Columns<Real> {
  Real *x, *w, *u, *v, *p, *d, *scratch;
  Real* iterate;  // what tfQMR updates: X, or with a preconditioner the correction
  const Real* b;
  const int* b_blocks;  // as in Spread; null if B has the pattern of X
  const Real* shadow_table;

  KOKKOS_FORCEINLINE_FUNCTION int b_block(const Task& task) const {
    return b_blocks != nullptr ? b_blocks[task.block] : task.block;
  }
  KOKKOS_FORCEINLINE_FUNCTION Coefficients<Real> coefficients(int column) const {
    return this->recurrences[column].coefficients;
  }
  KOKKOS_FORCEINLINE_FUNCTION Real scale(int column) const {
    return static_cast<Real>(this->controls[column].scale);
  }
  KOKKOS_FORCEINLINE_FUNCTION Shadow<Real> shadow(const Task& task, int column) const {
    return Shadow<Real>::of(shadow_table, task, this->controls[column].seed);
  }
};

/// A step updates vectors element by element, and adds to `Sums` reals for each column.
template <class Real, int Sums, bool Multiplies = false>
struct PlainStep : State<Real> {
  static constexpr bool multiplies = Multiplies;
  static constexpr bool is_frequent = false;
  static constexpr int sums = Sums;
  KOKKOS_FUNCTION static Upcoming<Real> upcoming() { return {}; }
};

/// This kind also gets the element of a product with A, straight from the registers.
template <class Real, int Sums>
using ProductStep = PlainStep<Real, Sums, true>;

template <class Real, class Space>
struct Workspace {
  using Vector = BlockVector<Real, Space>;
  using Operator = std::function<void(const Space&, const Vector&, Vector&)>;

  /// The recurrence solves A M z = r, so its residuals stay those of A. Then x += M z.
  struct Preconditioner {
    Operator apply;
    Vector correction, result;  // z, and M times a vector
  };

  /// Of the recurrences; see tfqmr.cpp.
  struct Directions {
    Vector w, u, v, p, d;
  };

  Workspace(const Space& execution_space, Plan<Real, Space> planned, Initial initial)
      : space(execution_space),
        plan(std::move(planned)),
        scratch(new_vector(initial)),
        running(uninitialized<int>(space, "kokkr::running", plan.vector.pattern.columns())),
        controls(uninitialized<Control>(space, "kokkr::controls", plan.vector.scalar_columns())),
        recurrences(uninitialized<Recurrence<Real>>(space, "kokkr::recurrences", controls.size())),
        partials(uninitialized<Real>(space, "kokkr::partial_sums",
                                     plan.tasks.size() * plan.vector.block_columns * max_sums)),
        totals(uninitialized<double>(space, "kokkr::totals", controls.size() * max_sums)),
        shadow_table(array_from(space, "kokkr::shadow_table", Shadow<Real>::table())) {}

  Vector new_vector(Initial initial = Initial::zero) const {
    return Access::make<Vector>(space, plan.vector.pattern, plan.vector.block_rows,
                                plan.vector.block_columns, initial);
  }
  void add_directions(Initial initial) {
    directions = {new_vector(initial), new_vector(initial), new_vector(initial),
                  new_vector(initial), new_vector(initial)};
  }
  static Real* data(const Vector& vector) { return Access::storage(vector).data(); }

  Diagonal<Real> diagonal_values() const {
    return {data(*diagonal), LayoutFor<Real, Space>{plan.vector.block_rows, 1}.vector_plane()};
  }

  Columns<Real> columns() const {
    return {controls.data(), recurrences.data(), running.data(), plan.vector.block_columns};
  }
  State<Real> state() const {
    const auto of = [&](Vector Directions::*vector) {
      return directions ? data(*directions.*vector) : nullptr;
    };
    return {columns(),
            data(*x),
            of(&Directions::w),
            of(&Directions::u),
            of(&Directions::v),
            of(&Directions::p),
            of(&Directions::d),
            data(scratch),
            data(preconditioner ? preconditioner->correction : *x),
            data(*b),
            b_blocks,
            shadow_table.data()};
  }

  /// Makes these the controls on the device.
  void send(const std::vector<Control>& all) const {
    std::vector<int> active(running.size());
    auto control = all.begin();
    for (int& columns : active) {
      for (int k = 0; k < plan.vector.block_columns; ++k) columns += control++->active;
    }
    queue_controls(all);
    upload(space, active.data(), running);
  }

  /// For kernels that are no sweeps. The controls must not change before the next fence.
  void queue_controls(const std::vector<Control>& all) const {
    Kokkos::deep_copy(space, controls, HostSpan<const Control>(all.data(), all.size()));
  }

  const Vector& precondition(const Vector& vector) {
    if (!preconditioner) return vector;
    preconditioner->apply(space, vector, preconditioner->result);
    return preconditioner->result;
  }

  /// Runs a step on the product of A and `input`, or on none.
  template <class Step>
  void run(const char* label, const Step& step, const Vector* input = nullptr,
           const Horizon& horizon = {}) {
    Factors<Real> factors;
    if (input != nullptr && matrix_free) {
      matrix_free(space, *input, *product);
      factors.product = data(*product);
    } else if (input != nullptr) {
      factors = {Access::storage(*a).data(), data(*input)};
      if (adds_diagonal) factors.diagonal = diagonal_values();
    }
    factors.a_in_halves = a_in_halves;
    sweep(space, label, plan.tile,
          tile_input(plan, factors, running.data(), partials.data(), horizon), step);
  }

  /// The same, and then hands each column's sums to `finish`.
  template <class Step, class Finish>
  void run_and_sum(const char* label, const Step& step, const Vector* input, const Finish& finish,
                   const Horizon& horizon = {}) {
    run(label, step, input, horizon);
    column_sums<Step::sums>(space, "kokkr::column_sums", plan, partials.data(), horizon, finish);
  }

  /// The same for a step of the recurrences, which leaves zeros as they are.
  template <class Step, class Finish>
  void recur(const char* label, const Step& step, const Vector* input, const Finish& finish) {
    if (products && *products < spread->deepest && input != nullptr) ++*products;
    run_and_sum(label, step, input, finish, products ? spread->after(*products) : Horizon{});
  }

  Space space;
  Plan<Real, Space> plan;

  // The system that is being solved.
  std::optional<BlockMatrix<Real, Space>> a;
  Operator matrix_free;
  std::optional<Preconditioner> preconditioner;
  std::optional<Vector> b, x, diagonal;
  bool adds_diagonal = false, a_in_halves = false;
  const int* b_blocks = nullptr;
  std::optional<Spread<Space>> spread;
  std::optional<int> products;  // that have made the recurrences' vectors, if of B and A alone

  std::optional<Directions> directions;  // none while the recurrences run in another workspace
  Vector scratch;                        // of the checks; also the spare of X
  std::optional<Vector> product;         // of a matrix-free operator
  Array<int, Space> running;
  Array<Control, Space> controls;
  Array<Recurrence<Real>, Space> recurrences;
  Array<Real, Space> partials;
  Array<double, Space> totals;
  Array<Real, Space> shadow_table;
  Array<Complex<double>, Space> forms;  // and their partial sums; none until they are needed
};

/// An iteration is a descent along the present directions, then a turn to new ones. The turn also
/// brings X up to date. Both only queue kernels.
template <class Real, class Space>
struct Tfqmr {
  static void descend(Workspace<Real, Space>& workspace);
  static void turn(Workspace<Real, Space>& workspace);
};

template <class Real, class Space>
struct Sqmr {
  static void descend(Workspace<Real, Space>& workspace);
  /// Every second one must catch up, and so must the first. The others leave X behind.
  static void turn(Workspace<Real, Space>& workspace, bool catches_up);
  static void catch_up(Workspace<Real, Space>& workspace);
};

/// See Engine::corrected_forms. Takes B + R from the scratch vector.
template <class Real, class Space>
void corrected_forms(Workspace<Real, Space>& workspace, Scalar* forms);

}  // namespace kokkr::detail
