// The device's side of a solve, as the host sees it. An engine runs recurrences and measures; it
// decides nothing. What counts as converged is the business of monitor.hpp.
#pragma once

#include <algorithm>
#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/krylov/options.hpp>

namespace kokkr::detail {

/// Why a column's recurrence paused.
enum class Halt : int {
  none,
  reached,    // its estimate met the target; it can go on from here
  limit,      // of iterations, or of patience
  exhausted,  // its estimate is below the rounding errors that it has gathered
  breakdown,
};

/// The part of a column's state that travels between host and device.
struct Control {
  int active = 0;
  Halt halt = Halt::none;
  int iterations = 0;
  int limit = 0;
  int seed = 0;         // of the shadow vector
  bool pooled = false;  // it reaches its target with its source's other pooled columns, in the mean
  bool rounded = false;  // it halts when it stalls, and can go on in double precision
  bool behind = false;   // X has yet to see its last iteration
  double scale = 1;      // 1 / |b|; work vectors carry this factor, X does not
  double target = 0;     // for the estimate
  double estimate = 1;   // QMR's tau: the residual is at most tau sqrt(steps + 1)
};

/// Throws an InputError for options that no solve can follow.
void validate(const SolveOptions& options);

using Mask = std::vector<bool>;  // over scalar columns

inline bool any(const Mask& mask) {
  return std::find(mask.begin(), mask.end(), true) != mask.end();
}

/// Whether symmetric QMR may begin in single precision, and then without A's faint blocks.
enum class Rounding { never, allowed, thinned };

class Engine : NoCopy {
 public:
  virtual ~Engine() = default;

  virtual int block_columns() const = 0;
  virtual double epsilon() const = 0;
  virtual bool preconditioned() const = 0;
  /// Of one application, for each source.
  virtual const std::vector<double>& flops() const = 0;
  /// The same within a recurrence. They are fewer if it is thinned.
  virtual const std::vector<double>& recurrence_flops() const = 0;
  /// The caller sets limit, seed, pooled, rounded and target between the calls below.
  virtual std::vector<Control>& controls() = 0;

  /// Whether the recurrences run in single precision. X and all measurements do not, and a start
  /// then overwrites the spare.
  virtual bool rounds() const = 0;
  /// Ends all recurrences. Later ones have the precision of X.
  virtual void stop_rounding() = 0;

  /// Resets the controls, and returns each |b|. Zeroes X and its spare, or with a guess, their
  /// columns with b = 0.
  virtual std::vector<double> prepare(bool use_guess) = 0;

  /// Begins recurrences at the true residual. One application, and one more unless X is zero or
  /// it rounds. It then takes what residuals(columns, true) has left, whose size is each
  /// `estimate`.
  virtual void start(Method method, const Mask& columns, bool x_is_zero) = 0;

  /// Iterates until each of the columns has halted, with X up to date.
  virtual void iterate(Method method, const Mask& columns,
                       const std::function<void(const Progress&)>& progress) = 0;

  // The rest leave the recurrences as they are, so that a column can go on afterwards.

  /// |b - A x| / |b|. One application. With `for_forms`, it overwrites the columns' spare.
  virtual std::vector<double> residuals(const Mask& columns, bool for_forms) = 0;

  /// Copies columns of X to their spare, or back.
  virtual void keep(const Mask& columns) = 0;
  virtual void restore(const Mask& columns) = 0;

  /// The size of the terms that cancel in A x, relative to |b|. One application. Overwrites the
  /// spare.
  virtual std::vector<double> term_sizes(const Mask& columns) = 0;

  /// The largest |u^T A v - v^T A u| / |A u| of any column, for random u and v. Two applications.
  virtual double asymmetry() = 0;

  /// X^T (B + R) as [source][row][column]. To be called right after residuals(columns, true), whose
  /// R it uses, and for the sources that have one of those columns.
  virtual const std::vector<Scalar>& corrected_forms() = 0;

  /// x^T D x for each column, where D is the system's diagonal. Zero if it has none.
  virtual std::vector<Scalar> diagonal_forms() = 0;
};

}  // namespace kokkr::detail
