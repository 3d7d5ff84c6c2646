// The scalars of a column's recurrence. They stay on the device, and both methods share them.
//
// Either method makes plain iterates, x~ += alpha u, whose residuals w jump about. QMR follows them
// at a distance d = x~ - x, by the weights that minimise the quasi-residual tau:
//   g = d + alpha u,   x += (1 - keep) g,   d = keep g,   keep = |w|^2 / (tau^2 + |w|^2).
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include <kokkr/block/tile/input.hpp>
#include <kokkr/krylov/engine.hpp>

namespace kokkr::detail {

/// The shadow vector of tfQMR. The textbook's choice, the first residual, stalls on a perfect
/// crystal: rounding leaks out of the symmetry sector that it can see. This one has pseudo-random
/// phases, read from a small table at a place given by the position in the source's own zone. It is
/// not stored, and is the same in any batch.
template <class Real>
struct Shadow {
  static constexpr int index_bits = 10;
  static constexpr int plane = (1 << index_bits) + max_block_size;

  static const std::vector<Real>& table() {
    static const std::vector<Real> once = [] {
      std::mt19937 random;  // the standard fixes its sequence
      std::vector<Real> values(2 * plane);
      for (int k = 0; k < plane; ++k) {
        const double phase = 2 * pi * std::ldexp(random(), -32);
        values[k] = static_cast<Real>(std::cos(phase));
        values[plane + k] = static_cast<Real>(std::sin(phase));
      }
      return values;
    }();
    return once;
  }

  /// The part that belongs to one block.
  KOKKOS_FORCEINLINE_FUNCTION static Shadow of(const Real* table, const Task& task, int seed) {
    std::uint32_t hash = (task.position + 1U) * 0x9e3779b9U + seed * 0x632be5abU;
    hash = (hash ^ (hash >> 15)) * 0x85ebca6bU;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35U;
    return {table + (hash >> (32 - index_bits))};
  }

  template <class Rows>
  KOKKOS_FORCEINLINE_FUNCTION auto at(const Place<Real, Rows>& place) const {
    const Real* from = first + place.row;
    return typename Place<Real, Rows>::Value{place.rows.read_plain(from),
                                             place.rows.read_plain(from + plane)};
  }

  const Real* first;
};

KOKKOS_INLINE_FUNCTION bool is_finite(double value) {
  return value >= -DBL_MAX && value <= DBL_MAX;
}

/// a / b without needless overflow; zero where it does not exist.
KOKKOS_INLINE_FUNCTION Complex<double> quotient(const Complex<double>& a,
                                                const Complex<double>& b) {
  const double size = magnitude(b);
  if (!(size >= DBL_MIN && size <= DBL_MAX)) return {0, 0};
  const Complex<double> conjugate{b.re / size, -b.im / size};
  const Complex<double> result = 1 / (squared_norm(conjugate) * size) * (a * conjugate);
  return is_finite(magnitude(result)) ? result : Complex<double>{0, 0};
}

/// What the vector updates need.
template <class Real>
struct alignas(16) Coefficients {
  Complex<Real> alpha, beta;
  Real keep[2];  // for each of tfQMR's half steps; symmetric QMR uses the first
  Real take[2];  // 1 - keep, times |b|
};

template <class Real>
struct Recurrence {
  Coefficients<Real> coefficients, earlier;  // of this iteration, and of the one before
  Complex<double> rho;
  double peak;       // the largest |w| so far
  double milestone;  // the estimate when it last halved
  int milestone_iteration;
  Packing packing, next_packing;  // of w, as it is and after the next descent
};

/// The state of all columns, as kernels see it.
template <class Real>
struct Columns {
  Control* controls;
  Recurrence<Real>* recurrences;
  int* running;  // per source
  int block_columns;

  KOKKOS_FORCEINLINE_FUNCTION bool active(int column) const { return controls[column].active != 0; }

  KOKKOS_FUNCTION Packing first_packing(bool packs, int column) const {
    return packs ? Packing::for_norm(controls[column].estimate) : Packing();
  }

  /// From here on no kernel touches the column, and none its source once all its columns are so.
  KOKKOS_FUNCTION void freeze(int column) const {
    controls[column].active = 0;
    Kokkos::atomic_add(&running[column / block_columns], -1);
  }
};

/// After the first residual. Sums: |w|^2, rho.
template <class Real>
struct Begin : Columns<Real> {
  bool packs;

  KOKKOS_FUNCTION void operator()(int column, const double* sums) const {
    Recurrence<Real>& recurrence = this->recurrences[column] = {};
    recurrence.rho = {sums[1], sums[2]};
    recurrence.peak = recurrence.milestone = sqrt(sums[0]);
    recurrence.milestone_iteration = this->controls[column].iterations;
    recurrence.packing = recurrence.next_packing = this->first_packing(packs, column);
    this->controls[column].estimate = sqrt(sums[0]);
    this->controls[column].halt = Halt::none;
  }
};

/// After new directions, when the column may pause. Sum: sigma.
template <class Real>
struct ChooseStep : Columns<Real> {
  bool behind;

  KOKKOS_FUNCTION void operator()(int column, const double* sums) const {
    Recurrence<Real>& recurrence = this->recurrences[column];
    Control& control = this->controls[column];
    const Complex<double> alpha = quotient(recurrence.rho, {sums[0], sums[1]});
    recurrence.earlier = recurrence.coefficients;
    recurrence.coefficients.alpha = complex_cast<Real>(alpha);
    control.behind = behind;
    if (magnitude(alpha) == 0) control.halt = Halt::breakdown;
    if (control.halt == Halt::none && control.pooled && pool_has_reached(column))
      control.halt = Halt::reached;
    if (control.halt != Halt::none) this->freeze(column);
  }

  KOKKOS_FUNCTION bool pool_has_reached(int column) const {
    const Control* pool = this->controls + (column - column % this->block_columns);
    double excess = 0;
    for (const Control* c = pool; c != pool + this->block_columns; ++c) {
      if (c->pooled)
        excess += (c->estimate * c->estimate - c->target * c->target) / (c->scale * c->scale);
    }
    return excess <= 0;
  }
};

/// After a descent of one or two steps. Sums: |w|^2 for each step, then the new rho.
template <class Real, int steps>
struct Smooth : Columns<Real> {
  KOKKOS_FUNCTION void operator()(int column, const double* sums) const {
    Recurrence<Real>& recurrence = this->recurrences[column];
    Control& control = this->controls[column];
    ++control.iterations;
    if (!is_finite(sums[0] + sums[steps - 1])) {  // X has not seen these steps, and never will
      control.halt = Halt::breakdown;
      control.behind = false;
      return this->freeze(column);
    }
    for (int step = 0; step < steps; ++step) {
      const double tau_squared = control.estimate * control.estimate;
      const double total = tau_squared + sums[step];
      const double keep = total > 0 ? sums[step] / total : 0;
      const double take = total > 0 ? tau_squared / total : 1;
      recurrence.coefficients.keep[step] = static_cast<Real>(keep);
      recurrence.coefficients.take[step] = static_cast<Real>(take / control.scale);
      recurrence.peak = fmax(recurrence.peak, sqrt(sums[step]));
      control.estimate *= sqrt(keep);
    }
    const Complex<double> rho{sums[steps], sums[steps + 1]};
    recurrence.coefficients.beta = complex_cast<Real>(quotient(rho, recurrence.rho));
    recurrence.rho = rho;
    recurrence.packing = recurrence.next_packing;
    if (!recurrence.packing.is_plain())
      recurrence.next_packing = Packing::for_norm(sqrt(sums[steps - 1]));

    const double epsilon = std::is_same_v<Real, float> ? FLT_EPSILON : DBL_EPSILON;
    if (control.iterations >= control.limit || has_stalled(recurrence, control))
      control.halt = Halt::limit;
    if (!control.pooled && control.estimate <= control.target) control.halt = Halt::reached;
    if (control.estimate <= epsilon * recurrence.peak) control.halt = Halt::exhausted;
  }

  /// The estimate halves within four times as many iterations even while |w| stays as it is. After
  /// a near breakdown in single precision, it may never fall again.
  KOKKOS_FUNCTION static bool has_stalled(Recurrence<Real>& recurrence, const Control& control) {
    constexpr int grace = 50;
    if (control.estimate < recurrence.milestone / 2) {
      recurrence.milestone = control.estimate;
      recurrence.milestone_iteration = control.iterations;
    }
    return control.rounded && (control.iterations - grace) / 4 > recurrence.milestone_iteration;
  }
};

}  // namespace kokkr::detail
