// Where a run's time goes.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

class Stopwatch {
 public:
  Stopwatch() : start_(Clock::now()) {}  // nvcc 11 warns of a const object without a constructor

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_;
};

/// Charges every second since its making to the phase that was current. Activities within a phase
/// are timed besides; they may overlap, on any thread. Where those of one name do, a second counts
/// once.
class Phases {
 public:
  class Activity : NoCopy {
   public:
    Activity(Phases& phases, const char* name) : phases_(phases), name_(name) {
      const std::lock_guard<std::mutex> lock(phases_.mutex_);
      if (Going& going = phases_.going_[name_]; going.activities++ == 0) going.since = {};
    }
    ~Activity() {
      const std::lock_guard<std::mutex> lock(phases_.mutex_);
      if (Going& going = phases_.going_[name_]; --going.activities == 0)
        phases_.seconds_[name_] += going.since.seconds();
    }

   private:
    Phases& phases_;
    const char* name_;
  };

  explicit Phases(std::string first) : current_(std::move(first)) {}

  void enter(std::string phase) {
    if (phase == current_) return;  // an observer may take 20 ms to read a GPU's counter
    charge_current();
    current_ = std::move(phase);
  }

  /// It is told each phase that ends.
  void observe(std::function<void(const std::string&)> observer) {
    observer_ = std::move(observer);
  }

  double total() const { return in_all_.seconds(); }

  /// While no activity is going on.
  std::map<std::string, double>& seconds() {
    charge_current();
    return seconds_;
  }

 private:
  struct Going {
    int activities = 0;
    Stopwatch since;
  };

  void charge_current() {
    if (observer_) observer_(current_);
    const std::lock_guard<std::mutex> lock(mutex_);
    seconds_[current_] += std::exchange(in_phase_, {}).seconds();
  }

  std::string current_;
  std::function<void(const std::string&)> observer_;
  Stopwatch in_phase_, in_all_;
  std::mutex mutex_;
  std::map<std::string, double> seconds_;
  std::map<std::string, Going> going_;
};

}  // namespace kokkr::detail
