// All that a rank works out for its own sources, and keeps from one call to the next.
#pragma once

#include <kokkr/green/division.hpp>
#include <kokkr/iterative/batch_size.hpp>
#include <kokkr/iterative/timetable.hpp>
#include <kokkr/kkr/batch.hpp>
#include <kokkr/kkr/reference.hpp>

namespace kokkr::detail {

/// The geometry of one batch.
struct PlannedBatch {
  Batch batch;
  std::vector<int> sources, zone_sites;  // as the columns count them
};

class RankPlan : NoCopy {
 public:
  /// `own` are the sources in the order in which they are solved. Half of `cache_bytes` is for the
  /// batches, and half for the reference system. Keeps a reference to the geometry. Collective.
  RankPlan(const Geometry& given, const std::vector<int>& owner, std::vector<int> own,
           int batch_sources, double cache_bytes, Communicator& world, const ForEach& for_each,
           DenseSolver* dense_solver = nullptr);

  /// Finds the zones of a range of its sources, and the batch with these columns.
  std::shared_ptr<PlannedBatch> plan_batch(Interval range, int members,
                                           std::vector<Batch::Column> columns,
                                           const ForEach& for_each);

  /// The same for a batch that has all its columns, which is kept if there is room.
  std::shared_ptr<PlannedBatch> kept_batch(Interval range, int members,
                                           std::vector<Batch::Column> columns,
                                           const ForEach& for_each);

  const Geometry& geometry;
  std::vector<int> sources;
  Timetable timetable;
  ReferenceSystem reference;
  double found_zones = 0, planned_batches = 0;  // by plan_batch

 private:
  std::map<std::array<int, 3>, std::shared_ptr<PlannedBatch>> kept_;  // by range and members
  double room_;
};

}  // namespace kokkr::detail
