#include <algorithm>
#include <cmath>

#include <kokkr/kkr/batch_size.hpp>
#include <kokkr/kkr/dyson.hpp>
#include <kokkr/kkr/green.hpp>
#include <kokkr/kkr/zones.hpp>
#include <kokkr/krylov/accuracy.hpp>

namespace kokkr::detail {
namespace {

GreenResult empty_result(const GreenProblem& problem, const Dyson& dyson) {
  const std::size_t entries = problem.energies.size() * problem.sources.size();
  GreenResult result;
  if (problem.keep_green)
    result.green.resize(entries * problem.block_size() * problem.block_size());
  result.dos.resize(entries * (problem.lmax + 1));
  result.residual.resize(entries);
  result.error_estimate.resize(entries);
  result.applications.resize(entries);
  result.status.resize(entries, Outcome::iteration_limit);
  result.zone_sites.resize(problem.sources.size());
  for (int energy = 0; energy < count(problem.energies); ++energy) {
    for (int species = 0; species < count(problem.species); ++species) {
      for (const Channel& channel : dyson.channels(energy, species)) {
        result.phase_shifts.push_back(phase_shift(channel.t, problem.energies[energy]));
      }
    }
  }
  return result;
}

class Calculation {
 public:
  Calculation(const GreenProblem& problem, const Machine& machine, Phases& phases,
              const std::function<void(double)>& progress)
      : problem_(problem),
        machine_(machine),
        phases_(phases),
        progress_(progress),
        size_(choose_batch_size(problem, machine)),
        search_(problem.structure),
        reference_(search_, problem.screening, problem.lmax, zone_diameter(problem, search_)),
        dyson_(problem, search_, reference_, machine),
        result_(empty_result(problem, dyson_)) {}

  /// Sources that lie close together share a batch, and its plan serves all energies.
  GreenResult run() {
    std::vector<Image> images;
    for (const int site : problem_.sources) images.push_back({site, {}});
    const std::vector<int> order = curve_order(problem_.structure, images);
    for (int first = 0; first < count(order); first += size_.sources) {
      solve_sources(
          {order.begin() + first, order.begin() + std::min(count(order), first + size_.sources)});
    }
    return std::move(result_);
  }

 private:
  void solve_sources(const std::vector<int>& sources) {
    phases_.enter("plan");
    std::vector<Zone> zones(sources.size());
    machine_.for_each(count(sources), [&](int s) {
      zones[s] = zone_of(problem_, search_, problem_.sources[sources[s]]);
      result_.zone_sites[sources[s]] = count(zones[s]);
    });
    const Batch batch = make_batch(problem_.structure, reference_, zones, size_.energies);
    const std::unique_ptr<System> system = machine_.plan(batch, problem_.block_size());

    for (int first = 0; first < count(problem_.energies); first += batch.members) {
      phases_.enter("operator");
      const DysonValues values = dyson_.values(batch, first);
      Engine& engine = system->load(values.a, values.b);

      phases_.enter("solve");
      const int columns = batch.sources * std::min(batch.members, count(problem_.energies) - first);
      const Forms forms = solve(engine, values.c, columns);

      phases_.enter("observables");
      for (int column = 0; column < columns; ++column) {
        record(forms, column, first + column / batch.sources, sources[column % batch.sources]);
      }
      result_.flops += forms.report.flops;
      done_ += columns;
      report(0);
    }
  }

  Forms solve(Engine& engine, const std::vector<Scalar>& constants, int columns) {
    SolveOptions options;
    options.method = problem_.method == Method::automatic ? Method::sqmr : problem_.method;
    options.max_iterations = problem_.max_iterations;
    options.tolerance = problem_.tolerance.value_or(0.01 * std::sqrt(problem_.accuracy));
    // Digits come at a steady rate. With an accuracy, the tolerance is just a guess of the last
    // residual.
    options.progress = [&](const Progress& now) {
      const double share = std::log(now.estimate) / std::log(options.tolerance);
      if (share > 0) report(columns * std::min(share, 0.99));
    };
    return problem_.tolerance ? forms_to_tolerance(engine, options, constants)
                              : forms_to_accuracy(engine, options, constants, problem_.accuracy);
  }

  void record(const Forms& forms, int column, int energy, int source) {
    const std::size_t size = problem_.block_size();
    const std::size_t entry = energy * problem_.sources.size() + source;
    const Scalar* block = &forms.blocks[column * size * size];
    if (problem_.keep_green) std::copy_n(block, size * size, &result_.green[entry * size * size]);

    const ColumnReport worst = forms.report.worst(column);
    result_.status[entry] = worst.outcome;
    result_.residual[entry] = worst.residual;
    result_.applications[entry] = forms.report.applications[column];
    result_.error_estimate[entry] = forms.error[column];

    const int species = problem_.structure.species[problem_.sources[source]];
    for (int index = 0; index < problem_.block_size(); ++index) {
      const Channel& channel = dyson_.channels(energy, species)[degree(index)];
      const double states =
          -2 / pi * (channel.single_site + channel.weight * block[index * (size + 1)]).imag();
      result_.dos[entry * (problem_.lmax + 1) + degree(index)] += states;
      if (!std::isfinite(states)) result_.status[entry] = Outcome::not_finite;
    }
  }

  void report(double in_hand) const {
    if (progress_) progress_((done_ + in_hand) / static_cast<double>(result_.status.size()));
  }

  const GreenProblem& problem_;
  const Machine& machine_;
  Phases& phases_;
  const std::function<void(double)>& progress_;
  BatchSize size_;
  NeighbourSearch search_;
  Reference reference_;
  Dyson dyson_;
  GreenResult result_;
  double done_ = 0;  // sources times energies
};

}  // namespace

GreenResult solve_green(const GreenProblem& problem, const Machine& machine, Phases& phases,
                        const std::function<void(double)>& progress) {
  phases.enter("scattering");
  return Calculation(problem, machine, phases, progress).run();
}

}  // namespace kokkr::detail
