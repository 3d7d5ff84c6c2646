// When each row of the operator is built, sent and dropped.
//
// A rank goes through its sources in a few *rounds*, and holds a row only from the first round that
// needs it to the last. So even a lone rank never holds a large operator whole.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <kokkr/green/division.hpp>
#include <kokkr/kkr/reference.hpp>

namespace kokkr::detail {

struct Round {
  Interval sources;  // of the division's
  // The rest are kinds of the reference system.
  std::vector<int> builds;
  std::map<int, std::vector<int>> sends, receives;  // by rank
  std::vector<int> drops;                           // at its end
};

struct Timetable {
  Reference reference;        // which knows the sites of all rounds
  std::vector<Round> rounds;  // as many on every rank

  /// The most blocks that are held for one point, while one round is solved and the next on its
  /// way.
  double most_blocks() const;
};

/// Collective.
Timetable make_timetable(const GreenProblem& problem, const NeighbourSearch& search,
                         const Division& division, int batch_sources, Communicator& world,
                         const ForEach& for_each);

}  // namespace kokkr::detail
