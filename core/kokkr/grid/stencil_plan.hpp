// Where each point's neighbours are stored. A rank's own points come first, then its ghosts, then
// the zeros that stand for all points outside the domain.
#pragma once

#include <kokkr/grid/domain.hpp>
#include <kokkr/grid/laplacian.hpp>
#include <kokkr/parallel/halo_plan.hpp>

namespace kokkr::detail {

/// Consecutive points whose neighbours lie at the same distances in memory.
struct Run {
  int first, points;
  int offsets;  // the start of those distances, which runs share
};

struct StencilPlan {
  static constexpr int zeros = Domain::piece;

  /// Each list follows a Morton curve. Interior points have only own points as neighbours.
  std::vector<Run> interior, boundary;
  std::vector<int> offsets;  // two for each pair of the Laplacian
  std::vector<Ghost> ghosts;
};

/// For states with the Bloch vector `k`. `longest_run` must divide Domain::piece.
StencilPlan plan_stencil(const Domain& domain, const Laplacian& laplacian, const Vector3& k,
                         int longest_run, int rank);

inline bool is_gamma(const Vector3& k) { return k.x == 0 && k.y == 0 && k.z == 0; }

/// Of a Bloch state in another cell.
inline Scalar bloch_phase(const Vector3& k, const Index3& cell) {
  return std::polar(1.0, 2 * pi * (k.x * cell[0] + k.y * cell[1] + k.z * cell[2]));
}

}  // namespace kokkr::detail
