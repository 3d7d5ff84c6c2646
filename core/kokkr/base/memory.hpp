// How much memory is left, so that a job too large is refused before it allocates.
#pragma once

#include <string_view>

namespace kokkr::detail {

/// Bytes that this process can still take: the least that the system, its control groups (a batch
/// job's limit) and its address-space limit allow. Sizes are doubles so that none overflows.
double free_host_bytes();

/// The most that this process has had resident.
double peak_host_bytes();

/// Gives the system what many small blocks have left free. Large ones would else come on top.
void trim_heap();

/// Throws a ResourceError that names `what` unless `needed` bytes fit into `available`.
void require_memory(double needed, double available, std::string_view what);

}  // namespace kokkr::detail
