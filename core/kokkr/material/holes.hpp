// Where a structure has room for further sites: in its holes, and in a skin on its surfaces.
//
// A hole is a corner of the Voronoi cells that is nearly as far from the sites as they are from
// each other. The skin grows as a crystal would, by spheres that rest on three sites. All is worked
// out from distances, with places that are equally good taken together. So the new sites share the
// structure's symmetry wherever they can, and follow a small displacement smoothly.
#pragma once

#include <kokkr/material/structure.hpp>
#include <kokkr/parallel/for_each.hpp>

namespace kokkr::detail {

struct Hole {
  Vector3 position;
  double size;   // the distance to the sites around it
  double depth;  // the distance to the nearest atom

  /// Whether it lies in the skin's outer layer.
  bool is_fringe() const { return depth > 1.3 * size; }
};

/// Those of the fringe come last.
std::vector<Hole> find_holes(const Structure& atoms, bool with_skin,
                             const ForEach& for_each = one_by_one);

}  // namespace kokkr::detail
