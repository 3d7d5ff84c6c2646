// Mattheiss' construction: a solid's spherical potentials from its overlapping free atoms.
#pragma once

#include <vector>

#include <kokkr/material/neighbours.hpp>
#include <kokkr/material/radial.hpp>

namespace kokkr::detail {

struct AtomicSphere {
  int atomic_number;
  double radius;
};

/// For each species, r V(r) in its mean surroundings. The zero of energy is the average of the
/// potential between the spheres.
std::vector<RadialTable> overlap_atoms(const Structure& structure, const NeighbourSearch& search,
                                       const std::vector<AtomicSphere>& species);

}  // namespace kokkr::detail
