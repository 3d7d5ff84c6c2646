#include <utility>

#include <kokkr/iterative/stage.hpp>

namespace kokkr::detail {
namespace {

/// Any rank of the group can build the row of a site that only screens.
std::vector<int> owners_of_all(const Geometry& geometry, const Division& division,
                               const Communicator& world) {
  const int ranks = world.size() / division.groups;
  std::vector<int> owner = division.owner;
  while (count(owner) < geometry.structure.sites())
    owner.push_back(world.rank() / ranks * ranks + count(owner) % ranks);
  return owner;
}

/// Of the largest zone.
double mean_share(const Choice& choice) {
  return choice.own.zones.empty() ? 1 : choice.mean_zone() / choice.zone_sites;
}

}  // namespace

Stage::Stage(const Geometry& base, std::shared_ptr<const Sites> sites, const Choice& choice,
             const Setting& setting, const Division& division, double cache_bytes)
    : setting_(setting),
      division_(division),
      geometry_(base, std::move(sites), with_choice(base, choice), choice.own),
      limits_(geometry_.structure, geometry_.options, *setting.machine, mean_share(choice)),
      cache_bytes_(cache_bytes) {}

bool Stage::solve(const Request& request) {
  setting_.phases.enter("setup");
  Communicator& world = setting_.world;
  const ForEach for_each = setting_.machine->for_each();
  const Assignment work = assign_points(
      geometry_, division_, {geometry_, request.potentials.spins, request.energies, request.chosen},
      request.finished, world);
  if (world.all(work.points.empty())) return true;

  // The sources differ where a checkpoint or an earlier rung has finished some of them.
  GreenEffort& effort = request.effort;
  if (!world.all(plan_ && plan_->sources == work.sources)) {
    plan_.emplace(geometry_, owners_of_all(geometry_, division_, world), work.sources,
                  limits_.sources(), cache_bytes_, world, for_each,
                  setting_.machine->dense_solver());
    effort.zones += count(work.sources);
  }
  // Here LAPACK has all its threads. Beside a GPU, the thread that builds the rows has one.
  if (!plan_->timetable.clusters.types().empty())
    fit_barriers(geometry_, geometry_.options.screening, request.energies.points, request.chosen);
  plan_->reference.keep_only(request.energies.points);
  const bool finished =
      run_pipeline({*plan_, limits_, work, request, for_each, setting_.phases}, setting_);
  effort.zones += std::exchange(plan_->found_zones, 0);
  effort.planned_batches += std::exchange(plan_->planned_batches, 0);
  effort.solved_clusters += std::exchange(plan_->reference.solved_clusters, 0);
  return finished;
}

// A choice with sizes of the sources' own hardly comes again.
void Stages::expect(const Choices& choices) {
  for (auto stage = kept_.begin(); stage != kept_.end();) {
    const bool stays = stage->first.own.empty() || choices.count(stage->first) > 0;
    stage = stays ? std::next(stage) : kept_.erase(stage);
  }
}

bool Stages::solve(const Choice& choice, const Request& request, double cache_bytes) {
  if (!sites_)
    sites_ = choice.cluster_sites > 0
                 ? with_screening_sites(base_.given, setting_.machine->for_each())
                 : base_.given;
  if (setting_.execution.cache_bytes == 0 && kept_.count(choice) == 0) kept_.clear();
  const auto stage =
      kept_.try_emplace(choice, base_, sites_, choice, setting_, division_, cache_bytes).first;
  const bool finished = stage->second.solve(request);
  if (request.rung > 0 && !choice.own.empty()) kept_.erase(stage);  // it has planned for few
  return finished;
}

}  // namespace kokkr::detail
