// When each row of the operator is built, sent and dropped.
//
// A rank goes through its sources in a few *rounds*, and holds a row only from the first round that
// needs it to the last. So even a lone rank never holds a large operator whole.
#pragma once

#include <map>
#include <vector>

#include <kokkr/kkr/clusters.hpp>
#include <kokkr/parallel/communicator.hpp>

namespace kokkr::detail {

struct Round {
  Interval sources;  // of the rank's
  // The rest are types of sites, each of which has one row.
  std::vector<int> builds;
  std::map<int, std::vector<int>> sends, receives;  // by rank
  std::vector<int> drops;                           // at its end
};

struct Timetable {
  Clusters clusters;          // of the sites of all rounds
  std::vector<Round> rounds;  // as many on every rank

  /// The most blocks that are held for one point, while one round is solved and the next on its
  /// way.
  double most_blocks() const;
};

/// For a rank's sources, where `owner` says who builds the row of each site. Collective.
Timetable make_timetable(const Geometry& geometry, const std::vector<int>& owner,
                         const std::vector<int>& sources, int batch_sources, Communicator& world,
                         const ForEach& for_each);

}  // namespace kokkr::detail
