// Progress: a bar on a terminal, and a plain line now and then in a job's log.
#pragma once

#include <chrono>

#include "caller.hpp"

namespace kokkr::driver {

class ProgressDisplay {
 public:
  explicit ProgressDisplay(Caller& caller);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  /// `done` runs from 0 to 1. Cheap enough to call at every iteration.
  void show(double done);

 private:
  Caller& caller_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool terminal_;
  bool drawn_ = false;
  double next_second_;
  double done_ = 0;
};

}  // namespace kokkr::driver
