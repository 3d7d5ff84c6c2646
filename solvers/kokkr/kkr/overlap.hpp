// Mattheiss' construction: a solid's spherical potentials from its overlapping free atoms,
//   V = sum of the atoms' Coulomb potentials + V_xc(sum of their densities) - V_0,
// where the neighbours' terms are averaged over directions, and V_0 is the mean of V between the
// spheres.
//
// Mattheiss, Phys. Rev. 133, A1399 (1964).
#pragma once

#include <kokkr/kkr/geometry.hpp>
#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {

/// Replaces the OverlappingAtom of each `wanted` species by the table of r V(r) in its mean
/// surroundings. `wanted` ascends. The zero of energy is that of all species, wanted or not.
void overlap_atoms(const Geometry& geometry, const std::vector<int>& wanted,
                   std::vector<Species>& species, const ForEach& for_each);

}  // namespace kokkr::detail
