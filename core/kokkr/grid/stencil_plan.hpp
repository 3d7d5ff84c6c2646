// Where each point's neighbours are stored. A rank's own points come first, then its ghosts, then
// a zero that stands for all points outside the domain.
#pragma once

#include <kokkr/base/compiler.hpp>
#include <kokkr/grid/domain.hpp>
#include <kokkr/states/sparse_rows.hpp>

namespace kokkr::detail {

// Central differences for -laplace.

inline constexpr int max_stencil_order = 12;

/// On oblique axes, a mixed derivative comes from second differences along a diagonal.
struct Laplacian {
  /// The three axes and three diagonals, at the highest order.
  static constexpr int most_pairs = 6 * max_stencil_order / 2;

  /// The two points at plus and minus a step.
  struct Pair {
    Index3 step;
    double weight;
  };

  /// The order is even.
  Laplacian(const Box& box, int order);

  int reach;
  bool square = false;  // the pairs are those of the three axes, in their order
  double centre = 0;
  std::vector<Pair> pairs;
};

struct alignas(8) Centre {
  int point;
  int offsets;  // where the distances to its neighbours start; many points share them
};

/// How far apart neighbours along an axis are stored, in a whole brick.
KOKKR_ANYWHERE constexpr int brick_stride(int axis) {
  if (axis == 2) return 1;
  return axis == 0 ? Domain::brick : Domain::brick * Domain::brick;
}

/// How far from a cube's first point one of its edge^2 lines along an axis starts, in their order
/// in memory.
KOKKR_ANYWHERE constexpr int line_offset(int edge, int axis, int line) {
  return line % edge * brick_stride(axis == 2 ? 0 : 2) +
         line / edge * brick_stride(axis == 1 ? 0 : 1);
}

struct StencilPlan {
  /// On square axes, where a cube and its neighbours are all stored as in whole bricks. For each
  /// axis and ring of cubes within reach, two distances lead from its first point to the nearest
  /// layer of the cube ahead and of the one behind.
  std::vector<Centre> cubes;
  std::vector<Centre> interior, boundary;  // the rest; the first have only own points as neighbours
  std::vector<int> offsets;                // a point's are two for each pair of the Laplacian
  std::vector<Ghost> ghosts;
};

/// For states with the Bloch vector `k`. The cubes' edge divides a brick's.
StencilPlan plan_stencil(const Domain& domain, const Laplacian& laplacian, const Vector3& k,
                         int rank, int cube_edge);

}  // namespace kokkr::detail
