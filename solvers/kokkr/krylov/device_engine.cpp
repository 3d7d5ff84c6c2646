#include <cmath>
#include <limits>
#include <utility>

#include <kokkr/base/device.hpp>
#include <kokkr/base/error.hpp>
#include <kokkr/krylov/checks.hpp>
#include <kokkr/krylov/device_engine.hpp>
#include <kokkr/krylov/rounded_system.hpp>

namespace kokkr::detail {
namespace {

/// Iterations until the host looks again. A look leaves a GPU idle for a moment, and an iteration
/// after the last column has halted costs a tenth of a real one. So the next look comes shortly
/// before the end, as the pace so far predicts it, unless the kernels are tiny.
int look_interval(const std::vector<Control>& controls, double elements) {
  constexpr double longest = 16;
  constexpr double elements_worth_a_look = 1e7;
  double interval = std::max(1.0, elements_worth_a_look / elements);
  const std::size_t sample_stride = 1 + controls.size() / 256;
  for (std::size_t c = 0; c < controls.size(); c += controls[c].active != 0 ? sample_stride : 1) {
    const Control& control = controls[c];
    if (control.active == 0) continue;
    const bool moving = control.iterations > 0 && control.estimate < 1;
    const double to_target =
        moving ? control.iterations * (std::log(control.target) / std::log(control.estimate) - 1)
               : longest;
    interval = std::max(interval,
                        std::min<double>(control.limit - control.iterations, 0.7 * to_target + 1));
  }
  return static_cast<int>(std::min(longest, interval));
}

bool any_active(const std::vector<Control>& controls) {
  return std::any_of(controls.begin(), controls.end(), [](const Control& c) { return c.active; });
}

/// The square root of each column's first sum.
std::vector<double> norms(const std::vector<double>& sums) {
  std::vector<double> values(sums.size() / max_sums);
  for (std::size_t c = 0; c < values.size(); ++c) values[c] = std::sqrt(sums[c * max_sums]);
  return values;
}

/// Begins the active columns' recurrences, at `x` or else at zero.
template <class Real, class Space>
void begin_recurrences(Workspace<Real, Space>& workspace, Method method,
                       const BlockVector<Real, Space>* x, std::vector<Control>& controls) {
  const bool symmetric = method == Method::sqmr;
  const bool packs = workspace.a_in_halves;
  workspace.run_and_sum("kokkr::start", Start<Real>{{workspace.state()}, symmetric, packs}, x,
                        Begin<Real>{workspace.columns(), packs});
  symmetric ? Sqmr<Real, Space>::turn(workspace, true) : Tfqmr<Real, Space>::turn(workspace);
  download(workspace.space, workspace.controls, controls.data());
}

/// Brings X up to date where symmetric QMR has left it behind.
template <class Real, class Space>
void catch_up(Workspace<Real, Space>& workspace, std::vector<Control>& controls) {
  for (Control& control : controls) control.active = std::exchange(control.behind, false) ? 1 : 0;
  if (!any_active(controls)) return;
  workspace.send(controls);
  Sqmr<Real, Space>::catch_up(workspace);
}

/// Until all columns have halted. Calls `look` whenever `controls` are fresh.
template <class Real, class Space>
void run_recurrences(Workspace<Real, Space>& workspace, Method method,
                     std::vector<Control>& controls, const std::function<void()>& look) {
  // A caller's operator does not know which sources have halted.
  const bool always_looks = on_host<Space> || workspace.matrix_free || workspace.preconditioner;
  const auto elements = static_cast<double>(Access::storage(workspace.scratch).values().size()) / 2;

  for (int iteration = 0; any_active(controls);) {
    const int next_look = iteration + (always_looks ? 1 : look_interval(controls, elements));
    for (; iteration < next_look; ++iteration) {
      if (method == Method::sqmr) {
        Sqmr<Real, Space>::descend(workspace);
        Sqmr<Real, Space>::turn(workspace, iteration % 2 == 1);
      } else {
        Tfqmr<Real, Space>::descend(workspace);
        Tfqmr<Real, Space>::turn(workspace);
      }
    }
    download(workspace.space, workspace.controls, controls.data());
    look();
  }
  catch_up(workspace, controls);
}

template <class Real, class Space>
class KokkosEngine final : public DeviceEngine<Real, Space> {
 public:
  using typename DeviceEngine<Real, Space>::Vector;
  using typename DeviceEngine<Real, Space>::Operator;

  static constexpr bool can_round = std::is_same_v<Real, double>;

  KokkosEngine(const Space& space, const Plan<Real, Space>& plan, Initial work_vectors)
      : workspace_(space, plan, work_vectors),
        work_vectors_(work_vectors),
        controls_(plan.vector.scalar_columns()) {}

  void expect(const Spread<Space>& spread) override { workspace_.spread = spread; }

  void reserve([[maybe_unused]] Rounding rounding) override {
    recycler_ = Recycler::in_use();
    if constexpr (can_round) {
      if (rounding != Rounding::never) {
        rounded_.emplace(workspace_, rounding == Rounding::thinned);
        return;
      }
    }
    workspace_.add_directions(work_vectors_);
  }

  bool rounds() const override { return rounded_.has_value(); }

  void stop_rounding() override {
    if constexpr (!on_host<Space>) peak_gpu_bytes();
    rounded_.reset();
    if (recycler_ != nullptr) recycler_->forget();  // so that the two sets of vectors never add up
    workspace_.add_directions(work_vectors_);
  }

  void bind(const BlockMatrix<Real, Space>& a, const Vector& b, const Vector& x) override {
    const Plan<Real, Space>& plan = workspace_.plan;
    if (!plan.matrix) throw InputError("this solver was planned without a matrix");
    require_as_planned(*plan.matrix, Access::shape(a));
    bind_vectors(b, x);
    workspace_.a = a;
    flops_ = plan.flops;
  }

  void bind(const Operator& a, const Vector& b, const Vector& x) override {
    if (!a) throw InputError("the operator is empty");
    bind_vectors(b, x);
    if (!workspace_.product) workspace_.product = workspace_.new_vector();
    workspace_.matrix_free = a;
    flops_.assign(workspace_.running.size(), 0);
  }

  void release() override {
    workspace_.a.reset();
    workspace_.matrix_free = nullptr;
    workspace_.b.reset();
    workspace_.x.reset();
    workspace_.diagonal.reset();
    workspace_.adds_diagonal = false;
  }

  void bind_diagonal(const Vector& diagonal, bool adds) override {
    workspace_.diagonal = diagonal;
    workspace_.adds_diagonal = adds;
  }

  void set_preconditioner(Operator preconditioner) override {
    workspace_.preconditioner.reset();
    if (!preconditioner) return;
    workspace_.preconditioner = {std::move(preconditioner), workspace_.new_vector(),
                                 workspace_.new_vector()};
  }

  bool preconditioned() const override { return workspace_.preconditioner.has_value(); }

  int block_columns() const override { return workspace_.plan.vector.block_columns; }

  double epsilon() const override { return std::numeric_limits<Real>::epsilon(); }

  const std::vector<double>& flops() const override { return flops_; }
  const std::vector<double>& recurrence_flops() const override {
    return rounded_ ? rounded_->workspace.plan.flops : flops_;
  }
  std::vector<Control>& controls() override { return controls_; }

  std::vector<double> prepare(bool use_guess) override {
    const Mask all(controls_.size(), true);
    const auto measure_b = [&] {
      activate(all);
      return measure("kokkr::measure_b", MeasureRightHandSide<Real>{{workspace_.state()}}, nullptr,
                     workspace_.spread->after(0));
    };
    std::fill(controls_.begin(), controls_.end(), Control{});
    for (Control& control : controls_) control.scale = 0;
    const std::vector<double> rough = measure_b();
    Mask zero(controls_.size());
    for (std::size_t c = 0; c < controls_.size(); ++c) {
      zero[c] = rough[c * max_sums] == 0;
      controls_[c].scale = zero[c] ? 1 : 1 / rough[c * max_sums];
    }
    const std::vector<double> scaled = measure_b();
    std::vector<double> b_norms(controls_.size());
    for (std::size_t c = 0; c < controls_.size(); ++c) {
      if (zero[c]) continue;
      b_norms[c] = rough[c * max_sums] * std::sqrt(scaled[c * max_sums + 1]);
      controls_[c].scale = 1 / b_norms[c];
    }
    count_products(workspace_.a && !preconditioned() ? std::optional(0) : std::nullopt);
    activate(use_guess ? zero : all);
    workspace_.run("kokkr::clear_solution", ClearSolution<Real>{{workspace_.state()}});
    if (preconditioned())
      Access::storage(workspace_.preconditioner->correction).set_zero(workspace_.space);
    return b_norms;
  }

  void start(Method method, const Mask& columns, bool x_is_zero) override {
    const Vector* x = x_is_zero ? nullptr : &*workspace_.x;
    if (!x_is_zero) count_products(std::nullopt);
    activate(columns);
    if constexpr (can_round) {
      if (rounded_ && method != Method::sqmr) stop_rounding();
      if (rounded_) {
        workspace_.run("kokkr::leave_residual",
                       LeaveResidual<Real>{{workspace_.state()}, x_is_zero}, nullptr,
                       x_is_zero ? workspace_.spread->after(0) : Horizon{});
        rounded_->workspace.send(controls_);
        rounded_->take_residual();
        return begin_recurrences<float, Space>(rounded_->workspace, method, nullptr, controls_);
      }
    }
    begin_recurrences(workspace_, method, x, controls_);
  }

  void iterate(Method method, const Mask& columns,
               const std::function<void(const Progress&)>& progress) override {
    const Region region("kokkr::iterate");
    const auto look = [&] {
      if (progress) progress(progress_of(columns));
    };
    mark_active(columns);
    if constexpr (can_round) {
      if (rounded_) {
        workspace_.queue_controls(controls_);
        rounded_->workspace.send(controls_);
        run_recurrences(rounded_->workspace, method, controls_, look);
        return rounded_->give_correction();
      }
    }
    workspace_.send(controls_);
    run_recurrences(workspace_, method, controls_, look);
    if (preconditioned() && any(columns)) {
      const Vector& change = workspace_.precondition(workspace_.preconditioner->correction);
      activate(columns);
      workspace_.run("kokkr::correct",
                     Correct<Real>{{workspace_.state()}, workspace_.data(change)});
    }
  }

  std::vector<double> residuals(const Mask& columns, bool for_forms) override {
    activate(columns);
    return norms(measure("kokkr::true_residual",
                         MeasureResidual<Real>{{workspace_.state()}, for_forms}, &*workspace_.x));
  }

  void keep(const Mask& columns) override {
    const State<Real> state = workspace_.state();
    activate(columns);
    workspace_.run("kokkr::keep", Copy<Real>{{state}, state.x, state.scratch});
  }

  void restore(const Mask& columns) override {
    const State<Real> state = workspace_.state();
    activate(columns);
    workspace_.run("kokkr::restore", Copy<Real>{{state}, state.scratch, state.x});
  }

  std::vector<double> term_sizes(const Mask& columns) override {
    activate(columns);
    workspace_.run("kokkr::scramble", Scramble<Real>{{workspace_.state()}, 0, true});
    return norms(measure("kokkr::measure_product", MeasureProduct<Real>{{workspace_.state()}, 0},
                         &workspace_.scratch));
  }

  double asymmetry() override {
    activate(Mask(controls_.size(), true));
    const auto probe = [&](int left, int right) {
      workspace_.run("kokkr::scramble", Scramble<Real>{{workspace_.state()}, right, false});
      return measure("kokkr::measure_product", MeasureProduct<Real>{{workspace_.state()}, left},
                     &workspace_.scratch);
    };
    const std::vector<double> forward = probe(0, 1);
    const std::vector<double> backward = probe(1, 0);
    double largest = 0;
    for (std::size_t k = 0; k < forward.size(); k += max_sums) {
      const double gap =
          std::hypot(forward[k + 1] - backward[k + 1], forward[k + 2] - backward[k + 2]);
      if (forward[k] > 0) largest = std::max(largest, gap / std::sqrt(forward[k]));
    }
    return largest;
  }

  const std::vector<Scalar>& corrected_forms() override {
    std::optional<Recycler::Use> use;
    if (recycler_ != nullptr) use.emplace(*recycler_);
    forms_.resize(controls_.size() * block_columns());
    detail::corrected_forms(workspace_, forms_.data());
    return forms_;
  }

  std::vector<Scalar> diagonal_forms() override {
    std::vector<Scalar> forms(controls_.size());
    if (!workspace_.diagonal) return forms;
    activate(Mask(controls_.size(), true));
    const std::vector<double> sums =
        measure("kokkr::measure_diagonal",
                MeasureDiagonal<Real>{{workspace_.state()}, workspace_.diagonal_values()});
    for (std::size_t c = 0; c < forms.size(); ++c)
      forms[c] = {sums[c * max_sums], sums[c * max_sums + 1]};
    return forms;
  }

 private:
  void bind_vectors(const Vector& b, const Vector& x) {
    release();
    require_as_planned(workspace_.plan.vector, Access::shape(x), "X");
    if (&Access::shape(b) == &Access::shape(x)) throw InputError("X cannot overwrite B");
    std::optional<Spread<Space>>& spread = workspace_.spread;
    if (!spread || spread->b.pattern != b.pattern() || spread->b.block_rows != b.block_rows() ||
        spread->b.block_columns != b.block_columns())
      spread = Spread(workspace_.space, workspace_.plan, Access::shape(b));
    workspace_.b_blocks = spread->b_block.data();
    workspace_.b = b;
    workspace_.x = x;
  }

  void count_products(std::optional<int> from) {
    workspace_.products = from;
    if (rounded_) rounded_->workspace.products = from;
  }

  void mark_active(const Mask& columns) {
    for (int c = 0; c < count(controls_); ++c) controls_[c].active = columns[c] ? 1 : 0;
  }

  /// Sends the controls to the device, with just these columns active.
  void activate(const Mask& columns) {
    mark_active(columns);
    workspace_.send(controls_);
  }

  Progress progress_of(const Mask& columns) const {
    Progress now{0, 0};
    for (int c = 0; c < count(controls_); ++c) {
      now.iterations = std::max(now.iterations, controls_[c].iterations);
      if (columns[c]) now.estimate = std::max(now.estimate, controls_[c].estimate);
    }
    return now;
  }

  /// Runs a step and returns its sums as [column][max_sums].
  template <class Step>
  std::vector<double> measure(const char* label, const Step& step, const Vector* input = nullptr,
                              const Horizon& horizon = {}) {
    Kokkos::deep_copy(workspace_.space, workspace_.totals, 0.0);
    workspace_.run_and_sum(
        label, step, input,
        KeepSums<Real, Step::sums>{workspace_.columns(), workspace_.totals.data()}, horizon);
    std::vector<double> sums(workspace_.totals.size());
    download(workspace_.space, workspace_.totals, sums.data());
    return sums;
  }

  Workspace<Real, Space> workspace_;
  Initial work_vectors_;
  std::optional<RoundedSystem<Space>> rounded_;
  Recycler* recycler_ = nullptr;  // from which the arrays come
  std::vector<Control> controls_;
  std::vector<double> flops_;
  std::vector<Scalar> forms_;
};

}  // namespace

template <class Real, class Space>
std::unique_ptr<DeviceEngine<Real, Space>> DeviceEngine<Real, Space>::make(
    const Space& space, const Plan<Real, Space>& plan, Initial work_vectors) {
  return std::make_unique<KokkosEngine<Real, Space>>(space, plan, work_vectors);
}

KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, class DeviceEngine)

}  // namespace kokkr::detail
