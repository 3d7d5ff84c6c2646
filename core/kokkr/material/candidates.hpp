// Chooses among places for new sites that are too close for all to be taken. Places that are
// equally good are treated alike, so the choice keeps any symmetry, and a small displacement does
// not change it.
#pragma once

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/holes.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::detail {

/// A structure's sites and some holes after them, with a search among all.
struct WithHoles : NoCopy {
  WithHoles(Structure sites, const std::vector<Hole>& holes);

  Structure structure;
  NeighbourSearch search;
};

struct Candidate {
  Hole hole;
  double merit;
};

/// In the sizes of the holes: the distance that a new site keeps from others.
inline constexpr double usual_room = 0.78;

// `cell` is a structure without sites.

/// Each chain of nearly coincident holes becomes its mean.
std::vector<Hole> merge_coincident(const Structure& cell, const std::vector<Hole>& holes);

/// Those that have no clearly better rival. Equals that crowd each other become their mean, or are
/// left out if they form a ring or a net.
std::vector<Hole> take_best(const Structure& cell, std::vector<Candidate> candidates);

/// The last resort, which breaks the symmetry: in their order, each that still has room.
std::vector<Hole> take_in_order(const Structure& cell, const std::vector<Candidate>& candidates);

}  // namespace kokkr::detail
