// A second opinion on a solution, from a dense LU on each source's own zone.
#pragma once

#include <vector>

#include <kokkr/block/host_system.hpp>

namespace kokkr::detail {

/// Such a matrix takes 1.6 GB, and a minute on a few cores.
inline constexpr int max_dense_order = 10000;

struct DenseVerdict {
  double difference = 0;  // |x - x_LU| / |x_LU|
  double condition = 1;   // of the zone's matrix, estimated in the 1-norm; infinite if singular

  /// Whether a relative residual this small allows the difference.
  bool explained_by(double residual, int order) const;
};

/// Throws an InputError if a zone has more than `max_dense_order` scalar rows.
void require_checkable(const HostSystem& system);

/// For each scalar column of the system's X.
std::vector<DenseVerdict> check_densely(const HostSystem& system);

}  // namespace kokkr::detail
