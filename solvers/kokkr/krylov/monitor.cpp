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
    for (int s = 0; s < count(applications_); ++s) {
      report.flops += applications_[s] * engine_.flops()[s];
    }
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
  void charge(const Applications& of_column) {
    const int width = engine_.block_columns();
    for (int s = 0; s < count(applications_); ++s) {
      int most = 0;
      for (int c = s * width; c < (s + 1) * width; ++c) most = std::max<int>(most, of_column(c));
      applications_[s] += most;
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
    charge([&](int c) { return starting[c] ? (x_is_zero ? 1 : 2) : 0; });

    engine_.iterate(method,
                    select([&](int c) { return moving[c] && controls_[c].halt == Halt::none; }),
                    options_.progress);
    const int per_iteration = method == Method::sqmr ? 1 : 2;
    charge(
        [&](int c) { return per_iteration * (controls_[c].iterations - columns_[c].iterations); });
    for (int c = 0; c < count(columns_); ++c) columns_[c].iterations = controls_[c].iterations;
  }

  void check() {
    const Mask open = select([&](int c) { return columns_[c].open; });
    const std::vector<double> residuals = engine_.residuals(open, criterion_.pooled());
    charge([&](int c) { return open[c]; });
    for (int c = 0; c < count(columns_); ++c) {
      if (!open[c]) continue;
      columns_[c].residual = residuals[c];
      if (!std::isfinite(residuals[c])) close(columns_[c], Outcome::not_finite);
    }
    if (options_.progress) options_.progress(progress());
    const Mask applied = criterion_.judge(engine_, columns_);
    charge([&](int c) { return applied[c]; });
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

    if (run.first_iteration >= 0) {
      // Beyond QMR's bound, the recurrence has parted from the true residual and is of no more use.
      const double steps = 2.0 * (column.iterations - run.first_iteration);
      if (control.halt == Halt::reached &&
          column.residual <= control.estimate * std::sqrt(steps + 1)) {
        control.target = 0.85 * control.estimate * column.goal / column.residual;
        control.halt = Halt::none;
        run.next = Next::resume;
        return;
      }
      if (engine_.rounds()) return close(column, Outcome::stagnation);
      run.fruitless = column.residual < run.first_residual / 2 ? 0 : run.fruitless + 1;
      const bool broke = control.halt == Halt::breakdown;
      if (run.fruitless >= max_fruitless_restarts) {
        return close(column, broke ? Outcome::breakdown : Outcome::stagnation);
      }
      if (broke || run.fruitless > 0) run.method = Method::tfqmr;
      ++control.seed;
    }
    control.target = column.goal / usual_ratio(run.method);
    run = {run.method, Next::start, column.iterations, column.residual, run.fruitless};
  }

  Engine& engine_;
  const SolveOptions& options_;
  Criterion& criterion_;
  std::vector<Control>& controls_;
  std::vector<Column> columns_;
  std::vector<Run> runs_;
  std::vector<int> applications_;
};

}  // namespace

SolveReport converge(Engine& engine, const SolveOptions& options, Criterion& criterion) {
  return Monitor(engine, options, criterion).run();
}

}  // namespace kokkr::detail
