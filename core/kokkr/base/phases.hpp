// Where a run's time goes.
#pragma once

#include <chrono>
#include <map>
#include <string>

namespace kokkr::detail {

/// Charges every second since its making to the phase that was current.
class Phases {
 public:
  explicit Phases(std::string first) : current_(std::move(first)) {}

  void enter(std::string phase) {
    const Clock::time_point now = Clock::now();
    seconds_[current_] += std::chrono::duration<double>(now - since_).count();
    current_ = std::move(phase);
    since_ = now;
  }

  const std::map<std::string, double>& seconds() {
    enter(current_);
    return seconds_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::string current_;
  Clock::time_point since_ = Clock::now();
  std::map<std::string, double> seconds_;
};

}  // namespace kokkr::detail
