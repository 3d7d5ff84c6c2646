// What the planning of batches must know about a machine, which need not be the one at hand.
#pragma once

#include <kokkr/base/memory.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/parallel/host_threads.hpp>

namespace kokkr::detail {

struct Capacity {
  MemoryBudget memory;
  double ample_bytes;   // of a batch that keeps the machine busy; larger ones gain nothing
  bool loads_beside;    // another thread may load a batch while one is solved
  bool shared = false;  // by ranks that take turns, and so fill each other's gaps

  /// That are on the device at one time.
  int systems(int lanes) const { return lanes + (loads_beside ? waiting_batches : 0); }
};

/// A CPU gains from its caches. Its one memory has a part for the batch, and a part for the rows,
/// the plans and the results.
inline Capacity cpu_capacity(double free_bytes, int threads) {
  return {{0.6 * free_bytes, 0.4 * free_bytes}, 16e6 * threads, false};
}

/// A GPU needs long kernels, and other work while the slowest end.
inline Capacity gpu_capacity(const MemoryBudget& memory) { return {memory, 8e9, true}; }

class Resources {
 public:
  virtual ~Resources() = default;

  virtual Capacity capacity() const = 0;

  /// Of one block as it is stored, padding included.
  virtual double stored_bytes(int rows, int columns) const = 0;

  /// Runs on the host's threads. It may outlive this.
  virtual ForEach for_each() const = 0;
};

}  // namespace kokkr::detail
