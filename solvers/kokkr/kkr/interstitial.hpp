// The electrons between the spheres. Each sphere is widened by the same shell, until together they
// have the volume of the Voronoi cells, and its waves are followed into that shell. Spheres that
// fill the volume already need none.
#pragma once

#include <kokkr/kkr/geometry.hpp>
#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {

class CellVolumes {
 public:
  CellVolumes(const Geometry& geometry, const ForEach& for_each);

  /// In Bohr, and negative where the spheres overlap more than they need.
  double shell_width(const Potentials& potentials) const;

 private:
  struct Cells {
    int sites = 0;  // none if they are open to a vacuum
    double radius = 0;
  };
  std::vector<Cells> species_;
};

}  // namespace kokkr::detail
