// Independent tasks on the host's cores, from Kokkos' own thread or from one beside it.
#pragma once

#include <thread>
#include <vector>

#include <kokkr/base/waiting.hpp>
#include <kokkr/parallel/for_each.hpp>

namespace kokkr::detail {

/// A ForEach on OpenMP's own threads, if the tasks are many.
void before_kokkos(int count, const std::function<void(int)>& work);

class HostThreads {
 public:
  /// A thread that feeds a GPU gives way to the one that drives it, and one that merely helps gives
  /// way to both. The values are Linux's.
  enum class Niceness { driver = 0, feeder = 10, helper = 19 };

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
