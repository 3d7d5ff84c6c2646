// How much memory is left, so that a job too large is refused before it allocates.
#pragma once

#include <string>
#include <string_view>

namespace kokkr::detail {

/// Bytes that this process can still take: the least that the system, its control groups (a batch
/// job's limit) and its address-space limit allow. Sizes are doubles so that none overflows.
double free_host_bytes();

/// The least that the control groups which `membership` lists have left, where `root` is the folder
/// in which Linux shows them.
double free_in_control_groups(const std::string& membership, const std::string& root);

/// The most that this process has had resident.
double peak_host_bytes();

/// Gives the system what many small blocks have left free. Large ones would else come on top.
void trim_heap();

/// What a rank's solvers may plan with: a share of what is free. The rest is left to allocators, to
/// libraries and to the errors of estimates. On a CPU, the device's memory is the host's.
struct MemoryBudget {
  double free_on_device, free_on_host;

  double device_bytes() const { return usable_share * free_on_device; }
  double host_bytes() const { return usable_share * free_on_host; }

  // Of the rest on a GPU: for a DenseSolver, and for the rows that stay from one batch to the next.
  double dense_bytes() const { return (free_on_device - device_bytes()) / 2; }
  double row_bytes() const { return dense_bytes() / 2; }

  static constexpr double usable_share = 0.8;
};

/// Throws a ResourceError that names `what` unless `needed` bytes fit into `available`.
void require_memory(double needed, double available, std::string_view what);

inline void require_host_memory(double needed, std::string_view what) {
  require_memory(needed, free_host_bytes(), what);
}

}  // namespace kokkr::detail
