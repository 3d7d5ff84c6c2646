#include <algorithm>

#include <kokkr/base/numbers.hpp>
#include <kokkr/gemm/share_tuner.hpp>

namespace kokkr::detail {
namespace {

/// The threads of the last way spin for up to half of that time, so only the later calls count.
constexpr double trial_seconds = 0.06;
constexpr int trial_calls = 3;

/// A way waits for so many times the seconds that its last trial has lost.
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
  trial_.push_back(call.flops / call.seconds);
  clock_ += call.seconds;
  const bool hopeless = way_ == cpu && trial_.back() < 0.3 * standings_[gpu].rate;
  if (clock_ - start_ < trial_seconds || (count(trial_) < trial_calls && !hopeless)) return;

  Standing& standing = standings_[way_];
  const double rate = trial_rate() / (way_ == both ? margin : 1);
  standing.rate = standing.rate > 0 ? (standing.rate + rate) / 2 : rate;
  const double lost = (clock_ - start_) * (1 - standing.rate / standings_[fastest()].rate);
  standing.due = clock_ + patience * lost;
  way_ = choose(call.flops);
  trial_.clear();
  start_ = clock_;
}

double ShareTuner::trial_rate() {
  const auto later = trial_.begin() + count(trial_) / 2;
  const auto median = later + (trial_.end() - later) / 2;
  std::nth_element(later, median, trial_.end());
  return *median;
}

ShareTuner::Way ShareTuner::fastest() const {
  return std::max({gpu, both, cpu},
                  [&](Way a, Way b) { return standings_[a].rate < standings_[b].rate; });
}

ShareTuner::Way ShareTuner::choose(double flops) const {
  // The first share is too thin to show the CPU's speed on a product that takes it little time.
  const bool cpu_may_win = share_.of_helper() > 0.1 || flops / standings_[gpu].rate < 0.02;
  for (const Way way : {gpu, both, cpu}) {
    if (way != fastest() && standings_[way].due <= clock_ && (way != cpu || cpu_may_win))
      return way;
  }
  return fastest();
}

}  // namespace kokkr::detail
