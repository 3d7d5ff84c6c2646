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

/// How far a corner of a cube lies from the first, in a whole brick. Its bits stand for the axes.
KOKKR_ANYWHERE constexpr int corner_offset(int corner) {
  return (corner & 1) * Domain::brick + (corner >> 1 & 1) * Domain::brick * Domain::brick +
         (corner >> 2);
}

struct StencilPlan {
  /// Of 2 x 2 x 2 points on square axes, whose neighbours are all stored as in whole bricks. The
  /// distances are from the first corner to the points beyond the two faces.
  std::vector<Centre> cubes;
  std::vector<Centre> interior, boundary;  // the rest; the first have only own points as neighbours
  std::vector<int> offsets;                // two for each pair of the Laplacian
  std::vector<Ghost> ghosts;
};

/// For states with the Bloch vector `k`.
StencilPlan plan_stencil(const Domain& domain, const Laplacian& laplacian, const Vector3& k,
                         int rank);

}  // namespace kokkr::detail
