#include <algorithm>

#include <kokkr/base/memory.hpp>
#include <kokkr/green/feeder.hpp>
#include <kokkr/parallel/waiting.hpp>

namespace kokkr::detail {
namespace {

/// A displacement is fixed by its place in either cluster.
double most_stencils(const GreenProblem& problem, const Reference& reference) {
  double places = 0;
  for (int kind = 0; kind < count(reference.kinds()); ++kind)
    places += reference.cluster_sites(kind);
  return problem.sums_k_points() ? HUGE_VAL : 2 * places * count(reference.kinds());
}

/// Few sources fill their batch with many points.
std::vector<std::vector<int>> cut_passes(const Assignment& work, Communicator& world) {
  const int sources = count(work.division.sources);
  const std::vector<double> most = world.reduce(
      {sources == 0
           ? HUGE_VAL
           : work.limits.members(sources, most_stencils(work.problem, work.timetable.reference)),
       work.limits.points(work.timetable.most_blocks())},
      Reduction::least);
  std::vector<std::vector<int>> passes;
  if (work.division.points.empty()) return passes;
  const int size = even_part(count(work.division.points),
                             std::min(most[0] / work.points.most_k_points(), most[1]));
  for (const int point : work.division.points) {
    if (passes.empty() || count(passes.back()) == size) passes.emplace_back();
    passes.back().push_back(point);
  }
  return passes;
}

}  // namespace

Assignment::Assignment(const GreenProblem& given, const std::vector<Record>& finished, int groups,
                       const Resources& machine, Communicator& world)
    : problem(given),
      points(problem),
      limits(problem, points, machine),
      search(problem.structure),
      division(divide_work(problem, points, search, finished, groups, world, machine.for_each())),
      timetable(
          make_timetable(problem, search, division, limits.sources(), world, machine.for_each())) {
  passes = cut_passes(*this, world);
  for (const int point : division.points) cost += points[point].cost * count(division.sources);
  const std::set<int> own(division.sources.begin(), division.sources.end());
  for (const auto& [point, source] : division.finished)
    cost -= own.count(source) > 0 ? points[point].cost : 0;
}

Feeder::Feeder(const Assignment& work, OperatorUpdate& update, ForEach for_each, Phases& phases,
               std::function<void()> check)
    : work_(work),
      update_(update),
      for_each_(std::move(for_each)),
      phases_(phases),
      check_(std::move(check)),
      rounds_(count(work.timetable.rounds)),
      cost_left_(work.cost),
      fitting_(work.limits.sources()) {
  for (const std::vector<int>& pass : work.passes) {
    double cost = 0;
    for (const int point : pass) cost += work.points[point].cost;
    source_cost_ = std::max(source_cost_, cost);
  }
}

std::optional<Job> Feeder::next(const BatchLimits& limits, double max_cost) {
  while (left_.size() > 0 || advance()) {
    const int sources =
        even_part(left_.size(),
                  std::min<double>(std::min(fitting_, limits.sources()), max_cost / source_cost_));
    std::optional<Job> job = plan(sources);
    if (job && job->dyson.batch.stored_blocks() > limits.stored_blocks()) {
      const double block = 1.0 * sizeof(Scalar) * work_.problem.block_elements();
      if (sources == 1)
        require_memory(job->dyson.batch.stored_blocks() * block, limits.stored_blocks() * block,
                       "the operator of one zone");
      fitting_ = sources * 3 / 4;
      continue;
    }
    left_.first += sources;
    if (!job) continue;
    cost_left_ -= job->cost;
    fitting_ = std::min(work_.limits.sources(), fitting_ + divide_up(fitting_, 32));
    return job;
  }
  return std::nullopt;
}

bool Feeder::advance() {
  const int steps = count(work_.passes) * rounds_;
  while (left_.size() == 0 && step_ + 1 < steps) {
    if (++step_ == 0) start_update(0);
    {
      const Phases::Activity waiting(phases_, "wait_for_rows");
      wait_until([&] {
        check_();
        return update_.arrived();
      });
    }
    update_.finish();
    if (step_ + 1 < steps) start_update(step_ + 1);
    left_ = work_.timetable.rounds[step_ % rounds_].sources;
  }
  return left_.size() > 0;
}

void Feeder::start_update(int step) {
  const Phases::Activity building(phases_, "operator");
  std::vector<Point> points;
  for (const int point : work_.passes[step / rounds_]) points.push_back(work_.points[point]);
  update_.start(step % rounds_, points);
}

// Nothing if a checkpoint has all of it.
std::optional<Job> Feeder::plan(int sources) const {
  const Phases::Activity planning(phases_, "plan");
  const GreenProblem& problem = work_.problem;
  const std::vector<int>& pass = work_.passes[step_ / rounds_];
  const auto first = work_.division.sources.begin() + left_.first;
  std::vector<int> chosen(first, first + sources);

  std::vector<Dyson::Member> members;
  std::vector<Batch::Column> columns;
  double cost = 0;
  for (int point = 0; point < count(pass); ++point) {
    for (const KPoint& k_point : work_.points.k_points(pass[point])) {
      for (int zone = 0; zone < sources; ++zone) {
        if (!work_.division.is_open(pass[point], chosen[zone])) continue;
        columns.push_back({count(members), zone});
        cost += work_.points[pass[point]].cost / work_.points[pass[point]].k_count;
      }
      members.push_back({point, k_point});
    }
  }
  if (columns.empty()) return std::nullopt;

  std::vector<Zone> zones(sources);
  std::vector<int> zone_sites(sources);
  for_each_(sources, [&](int k) {
    zones[k] = zone_of(problem, work_.search, problem.sources[chosen[k]]);
    zone_sites[k] = count(zones[k].atoms);
  });
  Batch batch =
      make_batch(problem, work_.timetable.reference, zones, count(members), std::move(columns));
  std::vector<std::vector<Row>> rows = update_.rows(batch.kinds);
  return Job{{std::move(batch), problem.block_size(), std::move(members), std::move(rows)},
             pass,
             std::move(chosen),
             std::move(zone_sites),
             cost,
             nullptr};
}

}  // namespace kokkr::detail
