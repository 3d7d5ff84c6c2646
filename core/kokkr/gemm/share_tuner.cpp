#include <algorithm>
#include <utility>

#include <kokkr/base/numbers.hpp>
#include <kokkr/gemm/share_tuner.hpp>

namespace kokkr::detail {
namespace {

/// The threads of the last way spin for up to half of that time, so only the later calls count.
constexpr double trial_seconds = 0.06;
constexpr int trial_calls = 3;

/// A result holds for so many times the seconds of its trials.
constexpr double patience = 100;

/// By which both together must win, because their time varies more.
constexpr double margin = 1.05;

}  // namespace

double ShareTuner::next() const {
  if (way_ == both) return share_.of_helper();
  return way_ == cpu ? 1 : 0;
}

void ShareTuner::record(const GemmProfile& call) {
  const bool shared = call.cpu_share > 0 && call.cpu_share < 1;
  if (shared) {
    share_.record(Share::Side::helper, call.flops * call.cpu_share, call.cpu_seconds);
    share_.record(Share::Side::worker, call.flops * (1 - call.cpu_share), call.gpu_seconds);
  }
  if (settled_ > 0) {
    settled_ -= call.seconds;
    if (settled_ <= 0) way_ = gpu;
    return;
  }
  trial_.push_back(call.flops / call.seconds);
  seconds_ += call.seconds;
  const bool lost = way_ == cpu && trial_.back() < 0.3 * rates_[gpu];
  if (seconds_ < trial_seconds || (count(trial_) < trial_calls && !lost)) return;

  end_trial();
  // The first share is too thin to show the CPU's speed on a product that takes it little time.
  const bool tries_cpu = share_.of_helper() > 0.1 || call.flops / rates_[gpu] < 0.02;
  if (way_ == gpu || (way_ == both && tries_cpu)) {
    way_ = way_ == gpu ? both : cpu;
    return;
  }
  if (way_ == both) rates_[cpu] = 0;
  way_ = rates_[cpu] > rates_[gpu] ? cpu : gpu;
  if (rates_[both] > margin * rates_[way_]) way_ = both;
  settled_ = patience * std::exchange(all_trials_, 0);
}

void ShareTuner::end_trial() {
  const auto later = trial_.begin() + count(trial_) / 2;
  const auto median = later + (trial_.end() - later) / 2;
  std::nth_element(later, median, trial_.end());
  rates_[way_] = *median;
  trial_.clear();
  all_trials_ += std::exchange(seconds_, 0);
}

}  // namespace kokkr::detail
