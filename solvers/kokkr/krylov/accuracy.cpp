#include <algorithm>
#include <cmath>
#include <limits>

#include <kokkr/krylov/monitor.hpp>
#include <kokkr/krylov/stopping.hpp>

namespace kokkr::detail {
namespace {

/// The error is modelled as gain |R|^2. Successive corrected blocks show the gain of the earlier
/// one, and that of the last residual can be ten times any of those. So the first, which is
/// measured from X = 0, and the largest later one both count, with these margins.
constexpr double first_margin = 2.3, later_margin = 12;

/// The later gain, over the first. A second look that allows for it is mostly the last. That pays
/// in single precision, where a look costs more than two iterations.
constexpr double usual_later_gain = 0.35;

/// Smaller first gains come from terms that cancel, and need not last.
constexpr double least_gain = 0.25;

/// tfQMR's squared polynomials make the gain wander further. And a large residual can hide the
/// directions in which A is nearly singular, so a loose accuracy needs more room.
double extra_margin(Method method, double accuracy) {
  return (method == Method::sqmr ? 1 : 4) * std::pow(std::max(1.0, accuracy / 1e-7), 0.25);
}

/// Long recurrences wander further, with the rounding. From here on the margin grows, up to twice.
constexpr double long_run = 60;

/// In single precision, a long recurrence can lose a direction in which A is nearly singular, and
/// its residual then falls while its error stays. From here on the margin grows, up to ninefold.
constexpr double long_rounded_run = 400;

/// The first look is at this many times sqrt(accuracy), about one digit before the last.
constexpr double first_look = 10;

/// Two blocks tell the gain only if |R|^2 fell by this factor between them.
constexpr double least_fall = 4;

/// A column waits if it is below this part of its source's goal, in the mean. It may be at the
/// limit of rounding already, and would take the others with it into double precision.
constexpr double negligible_part = 0.2;

/// No estimate is below this many units of rounding.
constexpr double rounding_floor = 64;

/// One source's successive corrected blocks.
class Estimator {
 public:
  Estimator(const Scalar* constant, int size, double margin, bool rounded)
      : size_(size),
        margin_(margin),
        rounded_(rounded),
        constant_(constant),
        block_(constant, constant + std::ptrdiff_t{size} * size) {}

  /// Takes X^T (B + R), whose symmetric part is B^T X + X^T R.
  void update(const Scalar* form, const Column* columns, double epsilon) {
    double squared_b = 0;
    squared_residual_ = 0;
    for (int j = 0; j < size_; ++j) {
      iterations_ = std::max(iterations_, columns[j].iterations);
      squared_b += std::pow(columns[j].norm, 2);
      squared_residual_ += std::pow(columns[j].norm * columns[j].residual, 2);
    }
    if (earlier_.empty()) {  // X = 0 gives the first block
      earlier_ = block_;
      earlier_residual_ = squared_b;
    }
    double norm = 0;
    double change = 0;
    for (int i = 0, k = 0; i < size_; ++i) {
      for (int j = 0; j < size_; ++j, ++k) {
        block_[k] = constant_[k] + (form[k] + form[j * size_ + i]) / 2.0;
        norm += std::norm(block_[k]);
        change += std::norm(block_[k] - earlier_[k]);
      }
    }
    norm_ = std::max(1.0, std::sqrt(norm));
    floor_ = rounding_floor * epsilon;
    if (earlier_residual_ > 0 && least_fall * squared_residual_ <= earlier_residual_) {
      const double gain = std::sqrt(change) / (earlier_residual_ - squared_residual_);
      double& largest = measurements_ == 0 ? first_gain_ : later_gain_;
      largest = std::max(largest, gain);
      ++measurements_;
      earlier_ = block_;
      earlier_residual_ = squared_residual_;
    }
  }

  const std::vector<Scalar>& block() const { return block_; }

  double squared_residual() const { return squared_residual_; }

  double error() const { return error_with(later_gain_); }

  /// The first gain, measured from X = 0, says little about the last iterations.
  bool within(double accuracy) const {
    return error() <= accuracy && (measurements_ >= 2 || error() <= 2 * floor_);
  }

  /// The factor by which |R|^2 should fall before the next look.
  double next_look(double accuracy) const {
    const double later_gain =
        measurements_ >= 2 || !rounded_ ? later_gain_ : usual_later_gain * first_gain_;
    const double predicted = measurements_ > 0 ? accuracy / error_with(later_gain) : 1;
    return std::clamp(predicted, 1e-6, measurements_ >= 2 ? 0.7 : 0.5 / least_fall);
  }

 private:
  double error_with(double later_gain) const {
    if (squared_residual_ == 0) return floor_;
    if (measurements_ == 0) return std::numeric_limits<double>::infinity();
    double margin = margin_ * std::clamp(iterations_ / long_run, 1.0, 2.0);
    if (rounded_) margin *= std::pow(std::clamp(iterations_ / long_rounded_run, 1.0, 3.0), 2);
    const double gain = first_margin * first_gain_ + later_margin * later_gain;
    return floor_ + margin * gain * squared_residual_ / norm_;
  }

  int size_;
  double margin_;
  bool rounded_;  // at least at first
  const Scalar* constant_;
  std::vector<Scalar> block_, earlier_;
  double squared_residual_ = 1, earlier_residual_ = 1;
  double first_gain_ = least_gain, later_gain_ = 0;
  double norm_ = 1, floor_ = 0;
  int measurements_ = 0, iterations_ = 0;
};

class Accuracy : public Criterion {
 public:
  Accuracy(const std::vector<Scalar>& constants, const Engine& engine, Method method,
           double accuracy)
      : size_(engine.block_columns()), accuracy_(accuracy) {
    for (std::size_t k = 0; k < constants.size(); k += block_size()) {
      sources_.emplace_back(&constants[k], size_, extra_margin(method, accuracy), engine.rounds());
    }
  }

  bool pooled() const override { return true; }

  void begin(std::vector<Column>& columns) override {
    for (Column& column : columns) column.goal = std::min(0.05, first_look * std::sqrt(accuracy_));
  }

  Mask judge(Engine& engine, std::vector<Column>& columns) override {
    const std::vector<Scalar>& forms = engine.corrected_forms();
    for (std::size_t s = 0; s < sources_.size(); ++s) {
      Column* first = &columns[s * size_];
      if (std::none_of(first, first + size_, [](const Column& c) { return c.open; })) continue;
      sources_[s].update(&forms[s * block_size()], first, engine.epsilon());
      direct(sources_[s], first);
    }
    return Mask(columns.size());
  }

  Forms results(SolveReport report) const {
    Forms forms{std::move(report), {}, {}};
    forms.blocks.reserve(sources_.size() * block_size());
    for (const Estimator& source : sources_) {
      forms.blocks.insert(forms.blocks.end(), source.block().begin(), source.block().end());
      forms.error.push_back(source.error());
    }
    return forms;
  }

 private:
  std::size_t block_size() const { return static_cast<std::size_t>(size_) * size_; }

  /// A source's columns stand or fall together.
  void direct(const Estimator& source, Column* columns) const {
    Outcome outcome = Outcome::converged;
    for (int j = 0; j < size_; ++j) {
      if (!columns[j].open) outcome = std::max(outcome, columns[j].outcome);
    }
    const double fall = std::sqrt(source.next_look(accuracy_));
    const double negligible = negligible_part * fall * std::sqrt(source.squared_residual() / size_);
    for (int j = 0; j < size_; ++j) {
      if (outcome != Outcome::converged || source.within(accuracy_)) {
        close(columns[j], outcome);
      } else if (columns[j].norm > 0) {
        columns[j].goal = std::max(fall * columns[j].residual, negligible / columns[j].norm);
      }
    }
  }

  int size_;
  double accuracy_;
  std::vector<Estimator> sources_;
};

}  // namespace

Forms forms_to_accuracy(Engine& engine, const SolveOptions& options,
                        const std::vector<Scalar>& constants, double accuracy) {
  Accuracy criterion(constants, engine, options.method, accuracy);
  return criterion.results(converge(engine, options, criterion));
}

Forms forms_to_tolerance(Engine& engine, const SolveOptions& options,
                         const std::vector<Scalar>& constants) {
  SolveReport report = solve_to_tolerance(engine, options);
  const Mask all(report.columns.size(), true);
  engine.residuals(all, true);
  for (int source = 0; source < count(report.applications); ++source)
    charge_source(report, engine, source, 1);
  std::vector<Column> columns;
  columns.reserve(all.size());
  for (int c = 0; c < count(all); ++c) {
    columns.push_back({report.columns[c], true, 1 / engine.controls()[c].scale});
  }
  Accuracy criterion(constants, engine, options.method, std::pow(options.tolerance, 2));
  criterion.judge(engine, columns);
  return criterion.results(std::move(report));
}

}  // namespace kokkr::detail
