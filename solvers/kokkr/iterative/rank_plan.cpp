#include <kokkr/iterative/rank_plan.hpp>

namespace kokkr::detail {
namespace {

/// With the room that vectors leave as they grow.
double bytes_of(const Batch& batch) {
  const auto bytes = [](const auto&... lists) {
    return ((1.0 * sizeof(lists[0]) * count(lists)) + ...);
  };
  return 1.5 * bytes(batch.x.column(), batch.a.column(), batch.a_stencil, batch.couplings,
                     batch.stencils, batch.b_entries, batch.terms, batch.walls);
}

}  // namespace

RankPlan::RankPlan(const Geometry& given, const std::vector<int>& owner, std::vector<int> own,
                   int batch_sources, double cache_bytes, Communicator& world,
                   const ForEach& for_each, DenseSolver* dense_solver)
    : geometry(given),
      sources(std::move(own)),
      timetable(make_timetable(geometry, owner, sources, batch_sources, world, for_each)),
      reference(timetable.clusters, geometry.options, cache_bytes / 2, dense_solver),
      room_(cache_bytes / 2) {}

std::shared_ptr<PlannedBatch> RankPlan::plan_batch(Interval range, int members,
                                                   std::vector<Batch::Column> columns,
                                                   const ForEach& for_each) {
  std::vector<int> chosen(sources.begin() + range.first, sources.begin() + range.end);
  std::vector<Zone> zones(range.size());
  std::vector<int> zone_sites(range.size());
  for_each(range.size(), [&](int k) {
    zones[k] = zone_of(geometry, chosen[k]);
    zone_sites[k] = count(zones[k].atoms);
  });
  found_zones += range.size();
  ++planned_batches;
  return std::make_shared<PlannedBatch>(PlannedBatch{
      make_batch(geometry, timetable.clusters, zones, members, std::move(columns), for_each),
      std::move(chosen), std::move(zone_sites)});
}

std::shared_ptr<PlannedBatch> RankPlan::kept_batch(Interval range, int members,
                                                   std::vector<Batch::Column> columns,
                                                   const ForEach& for_each) {
  const std::array key{range.first, range.end, members};
  if (const auto found = kept_.find(key); found != kept_.end()) return found->second;
  std::shared_ptr<PlannedBatch> planned = plan_batch(range, members, std::move(columns), for_each);
  if (const double bytes = bytes_of(planned->batch); bytes <= room_) {
    room_ -= bytes;
    kept_[key] = planned;
  }
  return planned;
}

}  // namespace kokkr::detail
