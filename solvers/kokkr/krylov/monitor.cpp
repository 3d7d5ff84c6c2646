#include <cmath>

#include <kokkr/krylov/monitor.hpp>

namespace kokkr::detail {
namespace {

/// A restart is fruitless unless it halves the residual. A column gives up after this many in a
/// row.
constexpr int max_fruitless_restarts = 3;

/// Rounding delays a recurrence the more, the longer it runs. A column goes on in double precision
/// after this many iterations in single, or when it stalls or needs a restart.
constexpr int max_rounded_iterations = 1000;

/// A thinned recurrence parts from the true residual before its estimate has fallen to this part.
constexpr double best_thinned_fall = 0.007;

/// It aims so much below its goal, since a further look costs many of its iterations.
constexpr double thinned_ratio = 2.5;

/// The true residual is commonly this many times the recurrence's estimate.
double usual_ratio(Method method) { return method == Method::sqmr ? 1.5 : 2.5; }

class Monitor {
 public:
  Monitor(Engine& engine, const SolveOptions& options, Criterion& criterion)
      : engine_(engine),
        options_(options),
        criterion_(criterion),
        controls_(engine.controls()),
        columns_(controls_.size()),
        runs_(controls_.size(), Run{options.method}),
        applications_(controls_.size() / engine.block_columns()) {}

  SolveReport run() {
    const std::vector<double> norms = engine_.prepare(options_.use_guess);
    for (int c = 0; c < count(columns_); ++c) {
      columns_[c].norm = norms[c];
      columns_[c].residual = norms[c] == 0 ? 0 : 1;
    }
    set_limits();
    criterion_.begin(columns_);
    if (options_.use_guess) {
      check();
    } else if (options_.max_iterations > 0) {
      for (int c = 0; c < count(columns_); ++c) {
        if (std::isfinite(norms[c])) choose_next(c);
      }
    }
    advance_until_closed(!options_.use_guess);
    if (engine_.rounds() && reopen_stalled()) {
      engine_.stop_rounding();
      set_limits();
      check();
      advance_until_closed(false);
    }

    SolveReport report{options_.method, {columns_.begin(), columns_.end()}, applications_};
    report.flops = flops_;
    return report;
  }

 private:
  enum class Next { wait, start, resume };

  /// A column's recurrence since its last start.
  struct Run {
    Method method;
    Next next = Next::wait;
    int first_iteration = -1;  // negative before the first start
    double first_residual = 1;
    int fruitless = 0;
  };

  template <class Predicate>
  Mask select(const Predicate& predicate) const {
    Mask mask(columns_.size());
    for (int c = 0; c < count(mask); ++c) mask[c] = predicate(c);
    return mask;
  }

  /// A source's block is multiplied as often as its busiest column needs.
  template <class Applications>
  void charge(const std::vector<double>& flops, const Applications& of_column) {
    const int width = engine_.block_columns();
    for (int s = 0; s < count(applications_); ++s) {
      int most = 0;
      for (int c = s * width; c < (s + 1) * width; ++c) most = std::max<int>(most, of_column(c));
      applications_[s] += most;
      flops_ += most * flops[s];
    }
  }

  void set_limits() {
    const int most = options_.max_iterations;
    for (Control& control : controls_) {
      control.rounded = engine_.rounds();
      control.limit = control.rounded ? std::min(most, max_rounded_iterations) : most;
    }
  }

  void advance_until_closed(bool x_is_zero) {
    while (any(select([&](int c) { return columns_[c].open; }))) {
      advance(Method::sqmr, x_is_zero);
      advance(Method::tfqmr, x_is_zero);
      x_is_zero = false;
      check();
    }
  }

  /// Those that gave up in single precision. Returns whether there are any.
  bool reopen_stalled() {
    const Mask stalled = select([&](int c) { return columns_[c].outcome == Outcome::stagnation; });
    for (int c = 0; c < count(columns_); ++c) {
      if (!stalled[c]) continue;
      columns_[c].open = true;
      runs_[c] = {options_.method};
    }
    return any(stalled);
  }

  void advance(Method method, bool x_is_zero) {
    const Mask moving =
        select([&](int c) { return runs_[c].method == method && runs_[c].next != Next::wait; });
    if (!any(moving)) return;
    for (int c = 0; c < count(controls_); ++c)
      controls_[c].pooled = moving[c] && criterion_.pooled();
    const Mask starting = select([&](int c) { return moving[c] && runs_[c].next == Next::start; });
    if (any(starting)) engine_.start(method, starting, x_is_zero);
    const int per_start = x_is_zero || engine_.rounds() ? 1 : 2;
    charge(engine_.recurrence_flops(), [&](int c) { return starting[c] ? per_start : 0; });

    engine_.iterate(method,
                    select([&](int c) { return moving[c] && controls_[c].halt == Halt::none; }),
                    options_.progress);
    const int per_iteration = method == Method::sqmr ? 1 : 2;
    charge(engine_.recurrence_flops(), [&](int c) {
      return per_iteration * (controls_[c].iterations - columns_[c].iterations);
    });
    for (int c = 0; c < count(columns_); ++c) columns_[c].iterations = controls_[c].iterations;
  }

  void check() {
    const Mask open = select([&](int c) { return columns_[c].open; });
    const std::vector<double> residuals = engine_.residuals(open, criterion_.pooled());
    charge(engine_.flops(), [&](int c) { return open[c]; });
    for (int c = 0; c < count(columns_); ++c) {
      if (!open[c]) continue;
      columns_[c].residual = residuals[c];
      if (!std::isfinite(residuals[c])) close(columns_[c], Outcome::not_finite);
    }
    if (options_.progress) options_.progress(progress());
    const Mask applied = criterion_.judge(engine_, columns_);
    charge(engine_.flops(), [&](int c) { return applied[c]; });
    for (int c = 0; c < count(columns_); ++c) choose_next(c);
  }

  Progress progress() const {
    Progress now{0, 0, 0};
    for (int c = 0; c < count(columns_); ++c) {
      now.iterations = std::max(now.iterations, columns_[c].iterations);
      if (columns_[c].open) now.estimate = std::max(now.estimate, controls_[c].estimate);
      if (std::isnan(columns_[c].residual) || columns_[c].residual > *now.residual)
        now.residual = columns_[c].residual;
    }
    return now;
  }

  void choose_next(int c) {
    Column& column = columns_[c];
    Control& control = controls_[c];
    Run& run = runs_[c];
    run.next = Next::wait;
    if (!column.open || column.residual <= column.goal) return;
    if (column.iterations >= options_.max_iterations)
      return close(column, Outcome::iteration_limit);

    const int source = c / engine_.block_columns();
    const bool is_thinned = engine_.recurrence_flops()[source] < engine_.flops()[source];
    if (run.first_iteration >= 0) {
      // Beyond QMR's bound, the recurrence has parted from the true residual and is of no more use.
      const double steps = 2.0 * (column.iterations - run.first_iteration);
      const bool is_true = control.halt == Halt::reached &&
                           column.residual <= control.estimate * std::sqrt(steps + 1);
      const bool renews = is_thinned && has_gained(c) && !(is_true && has_room(c));
      if (is_true && !renews) {
        control.target = 0.85 * control.estimate * column.goal / column.residual;
        control.halt = Halt::none;
        run.next = Next::resume;
        return;
      }
      if (!renews && !may_restart(c)) return close(column, ending(c));
    }
    control.estimate = column.residual;
    control.target = column.goal / usual_ratio(run.method);
    if (is_thinned)
      control.target = std::max(column.goal / thinned_ratio, best_thinned_fall * column.residual);
    run = {run.method, Next::start, column.iterations, column.residual, run.fruitless};
  }

  // Of a thinned recurrence. Short ones achieve nothing, so it goes on while it has room.

  bool has_gained(int c) const {
    return columns_[c].residual < runs_[c].first_residual / 2 &&
           columns_[c].iterations < controls_[c].limit;
  }
  bool has_room(int c) const {
    const double floor = best_thinned_fall * runs_[c].first_residual;
    return columns_[c].goal > 3 * floor && controls_[c].estimate > floor;
  }

  /// If so, with another shadow vector, and perhaps another method.
  bool may_restart(int c) {
    if (engine_.rounds()) return false;
    Run& run = runs_[c];
    run.fruitless = columns_[c].residual < run.first_residual / 2 ? 0 : run.fruitless + 1;
    if (run.fruitless >= max_fruitless_restarts) return false;
    if (controls_[c].halt == Halt::breakdown || run.fruitless > 0) run.method = Method::tfqmr;
    ++controls_[c].seed;
    return true;
  }

  /// One that stagnates in single precision goes on in double.
  Outcome ending(int c) const {
    return controls_[c].halt == Halt::breakdown && !engine_.rounds() ? Outcome::breakdown
                                                                     : Outcome::stagnation;
  }

  Engine& engine_;
  const SolveOptions& options_;
  Criterion& criterion_;
  std::vector<Control>& controls_;
  std::vector<Column> columns_;
  std::vector<Run> runs_;
  std::vector<int> applications_;
  double flops_ = 0;
};

}  // namespace

SolveReport converge(Engine& engine, const SolveOptions& options, Criterion& criterion) {
  return Monitor(engine, options, criterion).run();
}

}  // namespace kokkr::detail
