// A Dyson equation written out block by block, for other solvers and for a closer look.
#pragma once

#include <kokkr/block/host_system.hpp>
#include <kokkr/kkr/geometry.hpp>
#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {

/// A source's Green block is C + B^T X.
struct StatedSystem {
  HostSystem system;
  std::vector<Scalar> constants;  // C, as [source][row][column]
  bool lacks_wall;                // each source has its own, so A can hold that of a lone one only
};

/// Of all sources at one point, and in a sum over k-points at Gamma.
StatedSystem state_system(const Geometry& geometry, const Potentials& potentials, int spin,
                          Scalar energy, const ForEach& for_each);

}  // namespace kokkr::detail
