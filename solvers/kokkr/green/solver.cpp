#include <kokkr/base/require.hpp>
#include <kokkr/green/allowance.hpp>
#include <kokkr/green/observables.hpp>
#include <kokkr/green/solver.hpp>
#include <kokkr/kkr/contour.hpp>
#include <kokkr/kkr/overlap.hpp>

namespace kokkr::detail {
namespace {

/// Of a rank's free memory. It lies outside the budget of the batches.
constexpr double default_cache_share = (1 - MemoryBudget::usable_share) / 2;

/// A mesh makes many points of one energy, and a list of meshes tells how many energies there are.
Energies usual_energies(const GreenOptions& options) {
  const int meshes = count(options.k_meshes);
  return meshes == 0 ? first_energies({}, options)
                     : Energies{std::vector<Scalar>(meshes, {0.6, 0.1})};
}

/// Divides `whole` among the groups, by their work.
std::map<Choice, double> shares_of(const Geometry& geometry, const Choices& groups,
                                   const Energies& energies, double whole) {
  std::map<Choice, double> shares;
  double all = 0;
  for (const auto& [choice, chosen] : groups) {
    double& effort = shares[choice];
    for (const int energy : chosen)
      effort += likely_effort(geometry, choice, energies.points[energy]);
    all += effort;
  }
  for (auto& entry : shares) entry.second *= whole / all;
  return shares;
}

std::vector<Record> records_at(int rung, const RecordStore& store, const Geometry& geometry,
                               const Energies& energies, int spins) {
  std::vector<Record> found;
  for (const Record& record : store.finished()) {
    require(Interval{0, energies.size()}.holds(record.energy) &&
                Interval{0, spins}.holds(record.spin) &&
                Interval{0, geometry.sources()}.holds(record.source),
            "the checkpoint is damaged");
    if (record.rung == rung) found.push_back(record);
  }
  return found;
}

}  // namespace

GreenSolver::GreenSolver(Structure structure, GreenOptions options, Setting setting,
                         const FirstWork& first)
    : setting_(std::move(setting)), geometry_(std::move(structure), std::move(options)) {
  const Energies energies = first.energies.value_or(usual_energies(geometry_.options));
  validate(energies, geometry_.options);
  if (geometry_.options.has_zone()) {  // one that cannot fit is refused before it is searched for
    const Choice choice = first_choice(geometry_, 0, energies.points[0], 1);
    if (!choice.direct)
      BatchLimits(geometry_.structure, with_choice(geometry_, choice), *setting_.machine).sources();
  }
  division_ = divide_atoms(geometry_, {geometry_, first.spins, energies}, first.finished,
                           setting_.execution.groups, setting_.world, setting_.machine->for_each());
  for (const int source : division_.reported_sources) {
    const std::vector<Image> images = off_diagonal_neighbours(geometry_, geometry_.site_of(source));
    neighbours_.insert(neighbours_.end(), images.begin(), images.end());
  }
}

GreenSolver::GreenSolver(const GreenSolver& base, GreenOptions options, Setting setting)
    : setting_(std::move(setting)),
      geometry_(base.geometry_, base.geometry_.given, std::move(options)),
      division_(base.division_) {}

double GreenSolver::cache_bytes() const {
  constexpr double usual_stages = 6;
  const GreenOptions& options = geometry_.options;
  const bool one_stage =
      options.sums_k_points() || (options.has_zone() && options.screening.cluster_sites);
  const double free = free_host_bytes() / setting_.placement.node_ranks;
  return setting_.execution.cache_bytes.value_or(default_cache_share * free) /
         (one_stage ? 1 : usual_stages);
}

Potentials GreenSolver::own_potentials(Potentials potentials) const {
  const std::vector<int>& own = own_species();
  validate(potentials, own, geometry_.structure, geometry_.search);
  overlap_atoms(geometry_, own, potentials.species, setting_.machine->for_each());
  for (int index = 0; index < count(potentials.species); ++index) {
    if (!std::binary_search(own.begin(), own.end(), index))
      potentials.species[index].potentials.clear();
  }
  return potentials;
}

bool GreenSolver::solve(const Potentials& potentials, const Energies& energies,
                        RecordStore& store) {
  Refinement refinement{geometry_.options.wanted_precision(), geometry_.options.accuracy};
  return solve(potentials, energies, store, refinement);
}

bool GreenSolver::solve(const Potentials& potentials, const Energies& energies, RecordStore& store,
                        Refinement& refinement) {
  setting_.phases.enter("setup");
  validate(potentials, own_species(), geometry_.structure, geometry_.search);
  validate(energies, geometry_.options);
  if (!climb(potentials, energies, refinement, store)) return false;
  std::vector<double> k_points(energies.size());
  for (const Record& record : store.finished())
    k_points[record.energy] = std::max<double>(k_points[record.energy], record.k_points);
  k_points = setting_.world.reduce(std::move(k_points), Reduction::greatest);
  refinement.k_points.assign(k_points.begin(), k_points.end());
  return true;
}

std::vector<double> GreenSolver::spectral_function(const Potentials& potentials,
                                                   const Energies& energies,
                                                   const std::vector<Vector3>& k_points) {
  setting_.phases.enter("compute");
  return direct().spectral_function(potentials, energies, k_points);
}

std::optional<GreenSummary> GreenSolver::probe(const Potentials& potentials,
                                               const Energies& energies) {
  // A list of meshes is for other energies, and a coarse one could miss a band.
  GreenOptions options = geometry_.options;
  options.k_meshes.clear();
  options.keep_green = false;
  options.off_diagonal_sites = 0;
  options.precision = 0.2;
  Setting quiet = setting_;
  quiet.execution.progress = nullptr;
  quiet.execution.cache_bytes = 0;
  quiet.stop = [this](int /*batches*/) { return setting_.stop(0); };
  GreenSolver solver(*this, std::move(options), std::move(quiet));
  RecordStore store;
  if (!solver.solve(potentials, energies, store)) return std::nullopt;
  return solver.collect(potentials, energies, store, nullptr);
}

// Every decision follows from the records, so a run that goes on from a checkpoint makes the same.
bool GreenSolver::climb(const Potentials& potentials, const Energies& energies,
                        Refinement& refinement, RecordStore& store) {
  const Precision precision(geometry_, potentials, energies, refinement.precision);
  Choices groups =
      refinement.choices.empty() ? first_choices(geometry_, energies, precision) : Choices();
  for (int energy = 0; energy < count(refinement.choices); ++energy)
    groups[refinement.choices[energy]].push_back(energy);
  refinement.choices.resize(energies.size());
  stages_.expect(groups);

  Allowance allowance(precision, energies, geometry_.sources(), setting_.world);
  double done = 0;
  for (int rung = 0; !groups.empty(); ++rung) {
    const auto records = [&] {
      return records_at(rung, store, geometry_, energies, potentials.spins);
    };
    std::vector<Record> finished = records();
    finished.insert(finished.end(), allowance.settled().begin(), allowance.settled().end());
    // The progress leaves room for the rungs that may follow.
    const Choice& smallest = groups.begin()->first;
    const bool may_grow = refinement.refines && smallest.cluster_sites + smallest.zone_sites > 0;
    const std::map<Choice, double> shares =
        shares_of(geometry_, groups, energies, (1 - done) * (may_grow ? 0.6 : 1));
    for (const auto& [choice, chosen] : groups) {
      const double share = shares.at(choice);
      const auto progress = [&](double part) {
        if (setting_.execution.progress)
          setting_.execution.progress(std::min(1.0, done + part * share));
      };
      const Request request{potentials, energies, precision, refinement, chosen,
                            rung,       finished, store,     effort_,    progress};
      if (!(choice.direct ? direct().solve(request)
                          : stages_.solve(choice, request, cache_bytes())))
        return false;
      done += share;
      for (const int energy : chosen) refinement.choices[energy] = choice;
    }
    if (!refinement.refines) break;

    groups = refined(geometry_, groups, energies, allowance.judge(records()), setting_.world);
  }
  return true;
}

DirectSolver& GreenSolver::direct() {
  return direct_ ? *direct_ : direct_.emplace(geometry_, setting_, division_, cache_bytes());
}

GreenSummary GreenSolver::collect(const Potentials& potentials, const Energies& energies,
                                  const RecordStore& store, GreenSink* sink,
                                  bool leave_room) const {
  setting_.phases.enter("output");
  const bool has_shells = leave_room && energies.is_contour();
  if (has_shells && !volumes_) volumes_.emplace(geometry_, setting_.machine->for_each());
  Observables observables(
      geometry_, potentials, energies, has_shells ? volumes_->shell_width(potentials) : 0,
      {division_.reported_sources, division_.reported_species, {}, neighbours_, {}, {}},
      sink != nullptr, setting_.machine->for_each());
  return collate(observables, division_.reporter, store, setting_.world, sink);
}

}  // namespace kokkr::detail
