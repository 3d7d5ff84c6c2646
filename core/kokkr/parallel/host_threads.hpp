// Independent tasks on the host's cores, from Kokkos' own thread or from one beside it.
#pragma once

#include <chrono>
#include <thread>
#include <vector>

#include <kokkr/parallel/for_each.hpp>

namespace kokkr::detail {

/// Waits for what can only be polled.
/// Spins at first. A long wait leaves the core to the threads and ranks that have work.
template <class Condition>
void wait_until(const Condition& condition) {
  constexpr int spins = 200;
  for (int tries = 0; !condition(); tries += tries < spins ? 1 : 0) {
    if (tries == spins) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

/// A ForEach on OpenMP's own threads, if the tasks are many.
void before_kokkos(int count, const std::function<void(int)>& work);

class HostThreads {
 public:
  /// A thread that feeds a GPU gives way to the one that drives it, and one that merely helps gives
  /// way to both. The values are Linux's.
  enum class Niceness { feeder = 10, helper = 19 };

  /// On Kokkos' thread.
  HostThreads();

  /// Runs `work(0)` to `work(count - 1)`, and passes on the first exception.
  void for_each(int count, const std::function<void(int)>& work) const;

  /// To be called first on a new thread. That would else stay on the one core to which OpenMP has
  /// bound its parent, and start a team of its own in LAPACK.
  void adopt(Niceness niceness) const;

  /// The same, for a thread that leaves LAPACK its team.
  void roam(Niceness niceness) const;

 private:
  std::thread::id owner_ = std::this_thread::get_id();
  int threads_;
  std::vector<int> cores_;  // of all Kokkos' threads
};

}  // namespace kokkr::detail
