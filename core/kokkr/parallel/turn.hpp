// A lock that processes take in the order in which they ask for it.
#pragma once

#include <atomic>

#include <kokkr/parallel/waiting.hpp>

namespace kokkr::detail {

/// Zeroed memory that several processes share is a free Turn.
class Turn {
 public:
  void lock() {
    const unsigned ticket = issued_++;
    wait_until([&] { return serving_ == ticket; });
  }
  void unlock() { ++serving_; }

 private:
  static_assert(std::atomic<unsigned>::is_always_lock_free);
  std::atomic<unsigned> issued_{0}, serving_{0};
};

/// Holds a turn while it lives, if there is one to take.
class HeldTurn {
 public:
  explicit HeldTurn(Turn* turn) : turn_(turn) {
    if (turn_ != nullptr) turn_->lock();
  }
  HeldTurn(const HeldTurn&) = delete;
  HeldTurn& operator=(const HeldTurn&) = delete;
  ~HeldTurn() {
    if (turn_ != nullptr) turn_->unlock();
  }

 private:
  Turn* turn_;
};

}  // namespace kokkr::detail
