// G = g + g t G for a cluster, on the host. It also gives G at places where nothing scatters.
#pragma once

#include <kokkr/math/small_matrix.hpp>

namespace kokkr::detail {

class ClusterEquation {
 public:
  /// g leads from the cluster's sites to themselves, and then to the other places. There is a t for
  /// each of its columns.
  ClusterEquation(const SmallMatrix& g, const std::vector<Scalar>& t);

  /// Adds to each column of waves what the cluster makes of it.
  void scatter(SmallMatrix& waves) const;

 private:
  SmallMatrix outwards_;  // g t, to the other places
  LuFactors inside_;      // of 1 - g t
};

}  // namespace kokkr::detail
