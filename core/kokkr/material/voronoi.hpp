// A site's Voronoi cell: the space that is nearer to it than to any other site.
#pragma once

#include <optional>

#include <kokkr/material/neighbours.hpp>
#include <kokkr/parallel/for_each.hpp>

namespace kokkr::detail {

struct VoronoiCell {
  /// Among the `neighbours`, which begin with the site. Its corners are right if they lie within
  /// half of their range.
  explicit VoronoiCell(const std::vector<Neighbour>& neighbours);

  std::vector<Vector3> corners;  // from the site; once for each face that has them
  double volume = 0;
  double reach = 0;  // of the farthest corner; huge if the cell is open
};

/// What the cells of some sites are like, from a sample of them.
struct MeanCell {
  MeanCell(const NeighbourSearch& search, const std::vector<int>& sites,
           const ForEach& for_each = one_by_one);

  double nearest;  // the distance to a neighbour
  /// Of a sphere with their volume. Nothing if they are all open to a vacuum.
  std::optional<double> radius;
};

}  // namespace kokkr::detail
