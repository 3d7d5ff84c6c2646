#include <utility>

#include <kokkr/base/hash.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/scf/loop.hpp>
#include <kokkr/scf/start.hpp>

namespace kokkr::detail {
namespace {

constexpr double rough_precision = 0.3, rough_accuracy = 1e-3;

/// In Ry: the distance from the solution at which the rough iterations end.
constexpr double near_distance = 1e-3;

/// The solver's accuracy follows that distance. Its errors are mostly a hundredth of it, and reach
/// the potential with a contour's small weights, so they do not slow the loop.
constexpr double accuracy_per_distance = 10, finest_accuracy = 1e-11;

/// A contour's points are cheap beside those at the Fermi level, and each one more or less makes a
/// step in the energy.
constexpr double contour_margin = 0.1;

/// Zones and meshes are first chosen for this part of the precision, so that they pass the last
/// check.
constexpr double choosing_margin = 0.8;

ScfResults::Ending ending_of(const GreenSummary& summary) {
  if (summary.blocks_not_converged > 0) return ScfResults::Ending::solver_failed;
  return summary.worst() == Outcome::converged ? ScfResults::Ending::converged
                                               : ScfResults::Ending::imprecise;
}

}  // namespace

ScfLoop::ScfLoop(Structure structure, Potentials species, const ScfOptions& options,
                 Setting setting)
    : given_structure_(std::move(structure)),
      given_species_(std::move(species)),
      cell_(given_structure_, given_species_, validated(options, given_structure_, given_species_),
            std::move(setting)),
      functional_(options.functional, cell_.spins()) {}

void ScfLoop::start(const ScfResults* earlier) {
  cell_.solver.setting().phases.enter("spheres");
  FirstTrial first = first_trial(cell_, given_structure_, given_species_, earlier);
  input_ = std::move(first.trial);
  window_ = {};
  window_.adapt(cell_, input_.fields);
  if (!first.has_fermi_level) input_.fermi = guess_fermi_level(cell_, input_.fields, window_);
  mixer_ = {};
  history_.clear();
  results_.reset();
  const double wanted = cell_.options.green.wanted_precision();
  const bool is_near = earlier != nullptr && earlier->converged();
  lay_out_contour(is_near ? wanted : std::max(wanted, rough_precision));
  refinement_.accuracy = is_near ? cell_.options.green.accuracy : rough_accuracy;
}

GreenProblem ScfLoop::skip_to_precise() {
  lay_out_contour(cell_.options.green.wanted_precision());
  refinement_.accuracy =
      std::min(cell_.options.green.accuracy, std::max(finest_accuracy, cell_.options.tolerance));
  GreenProblem problem;
  problem.structure = cell_.structure();
  problem.options = cell_.solver.geometry().options;
  problem.options.accuracy = refinement_.accuracy;
  problem.potentials = cell_.as_potentials(input_.fields, input_.fringe);
  problem.energies = contour_.lay(span(), input_.fermi);
  return problem;
}

void ScfLoop::lay_out_contour(double precision) {
  const bool is_final = precision <= cell_.options.green.wanted_precision();
  const double room = span().edge() + 0.05;
  contour_ = ArcContour::sized(span(), std::max(input_.fermi, window_.bottom + room),
                               precision * (is_final ? contour_margin : 1));
  refinement_ = {precision * (is_final ? choosing_margin : 1), refinement_.accuracy, is_final};
  mixer_.skip();
}

bool ScfLoop::iterate(RecordStore& store) {
  const Stopwatch watch;
  const Energies energies = contour_.lay(span(), input_.fermi);
  const Potentials potentials = shared(cell_.as_potentials(input_.fields, input_.fringe),
                                       cell_.solver.own_species(), cell_.world());
  Refinement refinement = refinement_;
  if (!cell_.solver.solve(potentials, energies, store, refinement)) return false;
  refinement_ = std::move(refinement);

  double choices = 0;
  for (const Record& record : store.finished())
    choices += record.k_points + record.zone_sites + record.cluster_sites;
  choices = cell_.world().reduce(choices, Reduction::sum);
  if (std::exchange(last_choices_, choices) != choices) mixer_.skip();

  const CellDensity density =
      find_density(cell_, input_.fields, potentials, window_, energies, contour_.poles, store);
  const OutputPotential output = find_output(cell_, functional_, input_, density);
  const double moment = cell_.sum([&](int k) {
    const SphereMesh& mesh = cell_.own[k].mesh;
    return cell_.own[k].sites *
           (mesh.integral(density.own[k].u.back()) - mesh.integral(density.own[k].u[0]));
  });
  history_.push_back({output.energy, output.size, input_.fermi, moment, 0});

  judge(density, output, potentials);
  if (!results_) plan_next(density, output);
  history_.back().seconds = cell_.world().reduce(watch.seconds(), Reduction::greatest);
  if (results_) results_->history = history_;
  return true;
}

void ScfLoop::judge(const CellDensity& density, const OutputPotential& output,
                    const Potentials& potentials) {
  const ScfOptions& options = cell_.options;
  const bool is_settled =
      refinement_.refines && std::max(output.size, std::abs(density.shift)) <= options.tolerance;
  const bool has_failed = !std::isfinite(output.size + output.energy);
  if (!is_settled && !has_failed && count(history_) < options.max_iterations) return;

  ScfResults& results = results_.emplace();
  results.ending = has_failed   ? ScfResults::Ending::solver_failed
                   : is_settled ? ending_of(density.summary)
                                : ScfResults::Ending::iteration_limit;
  results.total_energy = output.energy;
  results.free_energy = output.energy - density.heat;
  results.fermi_energy = input_.fermi;
  results.charge_error = refinement_.refines ? density.summary.charge_error : NAN;
  results.bottom = window_.bottom;
  results.lmax = options.green.lmax;
  results.structure = cell_.structure();
  results.potentials = potentials;
  for (const Species& species : potentials.species)
    results.core_shells.push_back(window_.cores[species.atomic_number]);

  const std::size_t channels = cell_.channels();
  std::vector<double> charges;
  for (const SphereDensity& own : density.own)
    charges.insert(charges.end(), own.charges.begin(), own.charges.end());
  charges = cell_.gather(charges, cell_.spins() * cell_.channels());
  results.charges.resize(cell_.spins());
  for (const int species : results.structure.species) {
    results.electrons.push_back(output.excess[species] + potentials.species[species].atomic_number);
    for (int spin = 0; spin < cell_.spins(); ++spin)
      std::copy_n(&charges[(species * cell_.spins() + spin) * channels], channels,
                  std::back_inserter(results.charges[spin]));
  }
}

void ScfLoop::plan_next(const CellDensity& density, const OutputPotential& output) {
  const ScfOptions& options = cell_.options;
  input_ = mixer_.next(cell_, density, input_, output.residual);
  const double residual = std::max(output.size, std::abs(density.shift));
  refinement_.accuracy = std::clamp(accuracy_per_distance * mixer_.distance, finest_accuracy,
                                    std::max(finest_accuracy, refinement_.accuracy));

  const double wanted = options.green.wanted_precision();
  const bool may_end_next = residual < 10 * options.tolerance;
  const auto cores = window_.cores;
  if (window_.adapt(cell_, input_.fields)) {
    if (window_.cores != cores) mixer_ = {};
    lay_out_contour(std::max(wanted, refinement_.precision));
  } else if (refinement_.precision > wanted) {
    if (mixer_.distance < near_distance || residual < options.tolerance) lay_out_contour(wanted);
  } else {
    refinement_.precision = wanted;
    refinement_.refines = may_end_next;
  }
  if (refinement_.refines && may_end_next)
    refinement_.accuracy = std::min(refinement_.accuracy, options.green.accuracy);
}

double ScfLoop::fingerprint() const {
  return Hash().add(fmt::format("{} {:a}", history_.size(), input_.fermi)).number();
}

}  // namespace kokkr::detail
