// Where each point's neighbours are stored. A rank's own points come first, then its ghosts, then
// a zero that stands for all points outside the domain.
#pragma once

#include <kokkr/grid/domain.hpp>
#include <kokkr/grid/laplacian.hpp>
#include <kokkr/parallel/halo_plan.hpp>

namespace kokkr::detail {

struct alignas(8) Centre {
  int point;
  int offsets;  // where the distances to its neighbours start; many points share them
};

struct StencilPlan {
  std::vector<Centre> interior, boundary;  // the first have only own points as neighbours
  std::vector<int> offsets;                // two for each pair of the Laplacian
  std::vector<Ghost> ghosts;
};

/// For states with the Bloch vector `k`.
StencilPlan plan_stencil(const Domain& domain, const Laplacian& laplacian, const Vector3& k,
                         int rank);

inline bool is_gamma(const Vector3& k) { return k.x == 0 && k.y == 0 && k.z == 0; }

/// Of a Bloch state in another cell.
inline Scalar bloch_phase(const Vector3& k, const Index3& cell) {
  return std::polar(1.0, 2 * pi * (k.x * cell[0] + k.y * cell[1] + k.z * cell[2]));
}

}  // namespace kokkr::detail
