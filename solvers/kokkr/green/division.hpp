// Who solves what. The ranks form *groups*, and each group divides the atoms among its ranks in the
// same way. That is settled once. Each call then deals its points to the groups.
#pragma once

#include <set>

#include <kokkr/kkr/points.hpp>
#include <kokkr/parallel/communicator.hpp>
#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/records.hpp>

namespace kokkr::detail {

/// As this rank sees it.
struct Division {
  int groups = 1;
  std::vector<int> owner;        // of each site: the rank in this one's group that builds its row
  std::vector<int> own_sources;  // along a space-filling curve
  std::vector<int> own_species;  // that its sites have, ascending

  /// Of each source: the one among its owners in all groups that turns its records into results.
  std::vector<int> reporter;
  std::vector<int> reported_sources, reported_species;  // by this rank, ascending
};

/// A rank's part of one call.
struct Assignment {
  Points all;
  std::vector<int> points;                 // of its group, ascending
  std::vector<int> sources;                // its own that are not finished at all those points
  std::set<std::pair<int, int>> finished;  // points and sources that a checkpoint holds
  double cost = 0;                         // of what is open

  bool is_open(int point, int source) const { return finished.count({point, source}) == 0; }
};

/// The number that should end first, for points of these costs.
int best_groups(const std::vector<double>& costs, int sources, int ranks);

// Both are collective, and leave out the work that any rank has among its `finished` records.

/// With 0 `groups`, it takes the number that should end these points first.
Division divide_atoms(const Geometry& geometry, const Points& points,
                      const std::vector<Record>& finished, int groups, Communicator& world,
                      const ForEach& for_each);

Assignment assign_points(const Geometry& geometry, const Division& division, Points points,
                         const std::vector<Record>& finished, Communicator& world);

}  // namespace kokkr::detail
