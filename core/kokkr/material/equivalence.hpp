// Which sites have the same surroundings.
//
// Each site starts with the colour of its species, and then again and again takes one that stands
// for its own and for those of its neighbours at their distances, until no colour splits any more.
// Unlike a space group, that serves clusters and slabs too, and its cost grows as the sites do.
#pragma once

#include <kokkr/material/structure.hpp>

namespace kokkr::detail {

/// The class of each site. Classes are numbered in the order of their first sites.
std::vector<int> equivalent_sites(const Structure& structure);

}  // namespace kokkr::detail
