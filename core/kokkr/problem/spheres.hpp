// Makes spheres fill the space that the electrons have.
#pragma once

#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr {

/// Where `fill_space` adds empty spheres.
enum class EmptySpheres { nowhere, in_holes, in_holes_and_on_surfaces };

/// Prepares a structure and its potentials as `kokkr green` does.
///
/// - Unless it is told `nowhere`, the structure no longer repeats across a wide vacuum, and gets
///   empty spheres after its atoms. Between overlapping atoms they have the potential of those
///   atoms' tails, and else none.
/// - Overlapping atoms beside empty spheres get species of their own, by their number of
///   neighbours.
/// - Each radius of 0 becomes that of a sphere with the volume of the species' Voronoi cells.
void fill_space(Structure& structure, Potentials& potentials,
                EmptySpheres where = EmptySpheres::in_holes_and_on_surfaces);

namespace detail {

/// The same, on the threads of a ForEach.
void fill_space(Structure& structure, Potentials& potentials, EmptySpheres where,
                const ForEach& for_each);

}  // namespace detail

}  // namespace kokkr
