// What the planning of a run must know about its machine, which need not be the one at hand.
#pragma once

#include <kokkr/parallel/for_each.hpp>

namespace kokkr::detail {

struct Capacity {
  double device_bytes, host_bytes;  // this rank's. On a CPU they are two parts of one memory
  double ample_bytes;  // of a batch that keeps the machine busy; larger ones gain nothing
  bool loads_beside;   // another thread may load a system while one is solved

  /// Of the systems on the device: being solved, ready, and being loaded.
  int systems() const { return loads_beside ? 3 : 1; }
};

/// A CPU gains from its caches. The host's part is for the rows, the plans and the results.
inline Capacity cpu_capacity(double bytes, int threads) {
  return {0.6 * bytes, 0.4 * bytes, 16e6 * threads, false};
}

/// A GPU needs long kernels, and other work while the slowest end.
inline Capacity gpu_capacity(double bytes, double host_bytes) {
  return {bytes, host_bytes, 8e9, true};
}

class Resources {
 public:
  virtual ~Resources() = default;

  virtual Capacity capacity() const = 0;

  /// The memory for one block of X with `pairs` products, its work vectors included.
  virtual double bytes_per_block(int block_size, double pairs) const = 0;

  /// Runs on the host's threads.
  virtual ForEach for_each() const = 0;
};

}  // namespace kokkr::detail
