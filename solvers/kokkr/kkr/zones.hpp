// The atoms on which a source's equation is solved.
#pragma once

#include <algorithm>
#include <vector>

#include <kokkr/material/green_problem.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::detail {

using Zone = std::vector<Neighbour>;

inline Zone zone_of(const GreenProblem& problem, const NeighbourSearch& search, int site) {
  return problem.zone_radius ? search.within(site, *problem.zone_radius)
                             : search.at_most(site, problem.zone_sites);
}

/// The greatest distance between two atoms of a zone, which only an unscreened problem needs.
inline double zone_diameter(const GreenProblem& problem, const NeighbourSearch& search) {
  double radius = 0;
  if (problem.screening.barrier != 0) return radius;
  for (const int site : problem.sources) {
    radius = std::max(radius, zone_of(problem, search, site).back().distance);
  }
  return 2 * (radius + shell_width);
}

}  // namespace kokkr::detail
