#include <kokkr/iterative/feeder.hpp>

namespace kokkr::detail {
namespace {

/// A displacement is fixed by its place in either cluster.
double most_stencils(const RankPlan& plan) {
  const Clusters& clusters = plan.timetable.clusters;
  double places = 0;
  for (int type = 0; type < count(clusters.types()); ++type) places += clusters.cluster_sites(type);
  return plan.geometry.options.sums_k_points() ? HUGE_VAL : 2 * places * count(clusters.types());
}

}  // namespace

Passes cut_passes(const RankPlan& plan, const BatchLimits& limits, const Assignment& work,
                  Communicator& world) {
  const int sources = count(plan.sources);
  const int k_points = most_k_points(plan.geometry.options, plan.geometry.structure.sites());
  const double members = sources == 0 ? HUGE_VAL : limits.members(sources, most_stencils(plan));
  const double most = world.reduce(
      std::min(members / k_points, limits.points(plan.timetable.most_blocks())), Reduction::least);
  Passes passes;
  for (const int point : work.points) {
    if (passes.empty() || count(passes.back()) == even_part(count(work.points), most))
      passes.emplace_back();
    passes.back().push_back(point);
  }
  return passes;
}

Feeder::Feeder(const Call& call, Passes passes, OperatorUpdate& update, Crew::Task check,
               Crew::Task adopt)
    : call_(call),
      passes_(std::move(passes)),
      update_(update),
      check_(std::move(check)),
      rounds_(count(call.plan.timetable.rounds)),
      cost_left_(call.work.cost),
      fitting_(call.limits.sources()),
      building_(std::move(adopt)) {
  for (const std::vector<int>& pass : passes_) {
    double cost = 0;
    for (const int point : pass) cost += call.work.all[point].cost;
    source_cost_ = std::max(source_cost_, cost);
  }
}

// How many distinct blocks a batch has shows only when it is planned. One with too many is planned
// again with fewer sources, and later ones slowly grow back.
std::optional<Job> Feeder::next(const BatchLimits& limits, std::optional<double> max_cost) {
  while (left_.size() > 0 || advance()) {
    const int sources =
        even_part(left_.size(), std::min<double>(std::min(fitting_, limits.sources()),
                                                 max_cost.value_or(HUGE_VAL) / source_cost_));
    std::optional<Job> job = make_job({left_.first, left_.first + sources}, max_cost.has_value());
    if (job && job->dyson.batch.stored_blocks() > limits.stored_blocks()) {
      const double block = 1.0 * sizeof(Scalar) * call_.plan.geometry.options.block_elements();
      if (sources == 1)
        require_memory(job->dyson.batch.stored_blocks() * block, limits.stored_blocks() * block,
                       "the operator of one zone");
      fitting_ = sources * 3 / 4;
      continue;
    }
    left_.first += sources;
    if (!job) continue;
    cost_left_ -= job->cost;
    fitting_ = std::min(call_.limits.sources(), fitting_ + divide_up(fitting_, 32));
    return job;
  }
  return std::nullopt;
}

bool Feeder::advance() {
  while (left_.size() == 0) {
    take_rows();
    if (step_ + 1 == count(passes_) * rounds_) return false;
    if (++step_ == 0) building_.start([this] { start_update(0); });
    left_ = call_.plan.timetable.rounds[step_ % rounds_].sources;
  }
  return true;
}

// A round's first batch is planned before this, while its rows are on their way.
void Feeder::take_rows() {
  if (std::exchange(step_of_rows_, step_) == step_) return;
  building_.finish();
  {
    const Phases::Activity waiting(call_.phases, "wait_for_rows");
    wait_until([&] {
      check_();
      return update_.arrived();
    });
  }
  update_.finish();
  if (step_ + 1 < count(passes_) * rounds_)
    building_.start([this, next = step_ + 1] { start_update(next); });
}

void Feeder::start_update(int step) {
  const Phases::Activity building(call_.phases, "operator");
  std::vector<Point> points;
  for (const int point : passes_[step / rounds_]) points.push_back(call_.work.all[point]);
  update_.start(step % rounds_, points);
}

// Nothing if a checkpoint has all of it.
std::optional<Job> Feeder::make_job(Interval range, bool for_helper) {
  std::optional<Phases::Activity> planning(std::in_place, call_.phases, "plan");
  RankPlan& plan = call_.plan;
  const Assignment& work = call_.work;
  const std::vector<int>& pass = passes_[step_ / rounds_];

  std::vector<Dyson::Member> members;
  std::vector<Batch::Column> columns;
  double cost = 0;
  for (int point = 0; point < count(pass); ++point) {
    for (const KPoint& k_point : work.all.k_points(pass[point])) {
      for (int zone = 0; zone < range.size(); ++zone) {
        if (!work.is_open(pass[point], plan.sources[range.first + zone])) continue;
        columns.push_back({count(members), zone});
        cost += work.all[pass[point]].cost / work.all[pass[point]].k_count;
      }
      members.push_back({point, k_point, wave_number(work.all[pass[point]].value).imag()});
    }
  }
  if (columns.empty()) return std::nullopt;

  const bool recurs = !for_helper && count(columns) == count(members) * range.size();
  const std::shared_ptr<PlannedBatch> planned =
      recurs ? plan.kept_batch(range, count(members), std::move(columns), call_.for_each)
             : plan.plan_batch(range, count(members), std::move(columns), call_.for_each);
  planning.reset();
  take_rows();
  planning.emplace(call_.phases, "plan");
  return Job{planned,
             {planned->batch, plan.geometry.options.block_size(), std::move(members),
              update_.rows(planned->batch.types)},
             pass,
             cost};
}

}  // namespace kokkr::detail
