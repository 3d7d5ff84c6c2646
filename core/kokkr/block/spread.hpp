// B has few blocks, and each product with A carries them one link further. Until they have spread
// over a zone, the rest of it holds zeros, which a sweep may skip.
#pragma once

#include <kokkr/block/plan.hpp>

namespace kokkr::detail {

template <class Space>
struct Spread {
  /// Throws an InputError unless B suits the plan's X.
  template <class Real>
  Spread(const Space& space, const Plan<Real, Space>& plan, VectorShape shape_of_b);

  /// Of the vectors that so many products can make of B.
  Horizon after(int products) const {
    return products < deepest ? Horizon{depth.data(), products} : Horizon{};
  }

  VectorShape b;
  // For each block of X:
  Array<int, Space> b_block;  // or -1
  Array<int, Space> depth;    // it is zero until so many products have been taken
  int deepest = 0;
};

}  // namespace kokkr::detail
