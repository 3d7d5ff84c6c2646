// G = g + g t G for some sites, on the host. t is diagonal.
#pragma once

#include <kokkr/math/small_matrix.hpp>

namespace kokkr::detail {

/// Of 1 - g t, in the place of g.
LuFactors dyson_factors(SmallMatrix g, const std::vector<Scalar>& t);

/// That of a cluster, which also gives G at places where nothing scatters.
class ClusterEquation {
 public:
  /// g leads from the cluster's sites to themselves, and then to the other places. There is a t for
  /// each of its columns.
  ClusterEquation(const SmallMatrix& g, const std::vector<Scalar>& t);

  /// Adds to each column of waves what the cluster makes of it.
  void scatter(SmallMatrix& waves) const;

 private:
  SmallMatrix outwards_;  // g t, to the other places
  LuFactors inside_;
};

}  // namespace kokkr::detail
