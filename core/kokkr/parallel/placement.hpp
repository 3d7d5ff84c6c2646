// Which GPU and how many cores a rank has, and with whom it shares them.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include <kokkr/parallel/communicator.hpp>
#include <kokkr/parallel/host_threads.hpp>

namespace kokkr::detail {

/// A lock that processes take in the order in which they ask for it.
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
class HeldTurn : NoCopy {
 public:
  explicit HeldTurn(Turn* turn) : turn_(turn) {
    if (turn_ != nullptr) turn_->lock();
  }
  ~HeldTurn() {
    if (turn_ != nullptr) turn_->unlock();
  }

 private:
  Turn* turn_;
};

std::string host_name();

/// Adds to Kokkos' options, unless the user has chosen: the ranks of a node go round its GPUs, and
/// divide the cores that they may use. Collective.
std::vector<std::string> with_binding(std::vector<std::string> options, Communicator& world);

/// One rank's copies overlap another's kernels, and neither is cut into time slices.
struct GpuTurns {
  Turn transfers, kernels;
};

struct Placement {
  int threads = 1;
  int node_ranks = 1;
  int sharers = 1;                 // of this rank's GPU, or without one, of its node
  GpuTurns* turns = nullptr;       // if it shares a GPU
  std::vector<std::string> ranks;  // where each of them runs, in words
};

/// Collective. Kokkos must be running.
Placement find_placement(Communicator& world);

}  // namespace kokkr::detail
