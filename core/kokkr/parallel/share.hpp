// The part of some work that a slow helper can take from a fast worker, so that both end together.
#pragma once

#include <mutex>

namespace kokkr::detail {

/// Tunes itself from the speeds that the two report, from any thread.
class Share {
 public:
  enum class Side { worker, helper };

  void record(Side side, double work, double seconds) {
    const std::lock_guard lock(mutex_);
    Speed& speed = side == Side::worker ? worker_ : helper_;
    speed = {memory * speed.work + work, memory * speed.seconds + seconds};
  }

  /// From 0 to 1.
  double of_helper() const {
    const std::lock_guard lock(mutex_);
    if (worker_.seconds == 0 || helper_.seconds == 0) return first_share;
    const double share = helper_.rate() / (helper_.rate() + worker_.rate());
    return share < least_share ? 0 : share;
  }

 private:
  /// Small, because a helper that is late holds up all.
  static constexpr double first_share = 0.005;
  /// A helper that is slower costs the worker more, in memory bandwidth, than it takes off it.
  static constexpr double least_share = 0.02;
  /// The weight that older measurements keep at each new one.
  static constexpr double memory = 0.7;

  struct Speed {
    double work = 0, seconds = 0;
    double rate() const { return work / seconds; }
  };

  mutable std::mutex mutex_;
  Speed worker_, helper_;
};

}  // namespace kokkr::detail
