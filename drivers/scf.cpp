// kokkr scf: from a structure to self-consistent potentials, and what follows from them.
#include <kokkr/formats/potential.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/results/green_output.hpp>
#include <kokkr/results/plots.hpp>
#include <kokkr/results/scf_output.hpp>
#include <kokkr/scf/properties.hpp>

#include "progress.hpp"
#include "scf_checkpoint.hpp"

namespace kokkr::driver {
namespace {

using detail::count;

std::string why_not_converged(const io::StoredScf& stored, const ScfOptions& options) {
  const ScfResults& results = stored.results;
  switch (results.ending) {
    case ScfResults::Ending::iteration_limit:
      return fmt::format(
          "the residual is {:.1e} Ry after {} iterations. The output has the last potentials, from "
          "which scf.start goes on; a higher scf.temperature may help",
          results.history.back().residual, results.history.size());
    case ScfResults::Ending::imprecise:
      return fmt::format(
          "the potentials are self-consistent, but the charges have an estimated error of {:.1e}, "
          "where kkr.precision allows {:g}. Leave zone, mesh and cluster to kokkr, or raise the "
          "temperature or the precision",
          results.charge_error, options.green.wanted_precision() / 2);
    case ScfResults::Ending::solver_failed:
      return "some Green blocks of the last iteration did not converge, or are not finite";
    default:
      return stored.couplings && !stored.couplings->converged
                 ? "some Green blocks of the exchange couplings did not converge"
                 : "";
  }
}

class ScfRun {
 public:
  ScfRun(const ScfArguments& arguments, Run& run, const io::TextFile& file, io::ScfInput input)
      : arguments_(arguments),
        run_(run),
        input_(std::move(input)),
        provenance_{"scf", file.text, run.report.build, input_.fingerprint},
        setting_(job_setting(arguments, run)) {
    if (arguments.keeps_checkpoint()) checkpoint_.emplace(arguments, input_.fingerprint, run);
    if (run.world.is_root())
      setting_.execution.progress = [this](double done) { display_->show(done); };
  }

  Exit run() {
    for (const std::string& line : io::describe(input_.problem)) understand(line, run_);
    std::optional<io::StoredScf> stored = finished_earlier();
    if (!stored) stored = compute();
    if (!stored) return stopped_early(arguments_, run_);
    run_.report.figures = stored->figures;
    if (run_.world.is_root()) run_.caller.print(io::scf_summary(*stored));
    if (!arguments_.juelich.empty()) write_juelich(stored->results);
    run_.report.message = why_not_converged(*stored, input_.options);
    if (!run_.report.message.empty()) return Exit::not_converged;
    return arguments_.plot.empty() ? Exit::done : plot(*stored);
  }

 private:
  /// So that the rest of a chain of jobs costs and loses nothing.
  std::optional<io::StoredScf> finished_earlier() {
    if (!arguments_.restart || checkpoint_.value().exists()) return std::nullopt;
    std::optional<io::StoredScf> stored;
    try {
      stored = io::read_scf(arguments_.output);
    } catch (const InputError&) {
      stored.reset();  // it is then computed again
    }
    if (!run_.world.all(stored && stored->fingerprint == input_.fingerprint &&
                        why_not_converged(*stored, input_.options).empty()))
      return std::nullopt;
    run_.tell(fmt::format("{} is complete already", arguments_.output));
    run_.report.groups["seconds_of_the_job"] = stored.value().seconds;
    print_iterations(stored.value().results.history, 0);
    return stored;
  }

  void print_iterations(const std::vector<ScfIteration>& history, int first) const {
    for (int k = first; k < count(history) && run_.world.is_root(); ++k)
      run_.caller.print(io::iteration_line(history, k));
  }

  /// Nothing if it was stopped.
  std::optional<io::StoredScf> compute() {
    run_.phases.enter("setup");
    const ScfOptions& options = input_.options;
    std::optional<detail::ScfLoop> loop;
    input_.locating_errors([&] {
      if (input_.exchange_radius)
        detail::require_exchange(input_.problem.structure, options.spins.value(),
                                 *input_.exchange_radius);
      loop.emplace(input_.problem.structure, input_.problem.potentials, options, setting_);
      begin(loop.value());
    });
    if (!iterate(loop.value())) return std::nullopt;

    io::StoredScf stored{loop.value().results().value()};
    if (input_.exchange_radius && stored.results.converged()) {
      if (checkpoint_) checkpoint_->save(loop.value());
      stored.couplings = detail::find_exchange(stored.results, options.green, options.temperature,
                                               *input_.exchange_radius, without_checkpoint());
      if (!stored.couplings) return std::nullopt;
      stored.figures["curie_temperature"] = stored.couplings->curie_temperature;
    }
    run_.phases.enter("output");
    add_figures(loop.value(), stored);
    if (!arguments_.output.empty())
      io::write_scf(run_.world, arguments_.output, provenance_, stored, loop.value().own_spheres());
    if (checkpoint_) checkpoint_->remove();
    return stored;
  }

  void begin(detail::ScfLoop& loop) {
    const ScfOptions& options = input_.options;
    const int spheres = loop.cell().spheres();
    understand(
        fmt::format("{} site{} to solve for, lmax {}, {}, {:?} at {:g} K, a precision of {:g}",
                    spheres, spheres == 1 ? "" : "s", options.green.lmax,
                    options.spins == 1 ? "one spin" : "two spins", options.functional,
                    options.temperature, options.green.wanted_precision()),
        run_);
    // Two states with their histories, and the output.
    constexpr double tables_on_disk = 40;
    if (run_.world.is_root())
      io::require_disk(arguments_.output, tables_on_disk * sizeof(double) * density_radii *
                                              spheres * options.spins.value());
    if (checkpoint_ && checkpoint_->restore(loop)) return print_iterations(loop.history(), 0);
    loop.start(input_.start ? &*input_.start : nullptr);
    if (checkpoint_) checkpoint_->save(loop);
  }

  /// False if it was stopped.
  bool iterate(detail::ScfLoop& loop) {
    input_.start.reset();
    while (!loop.results()) {
      detail::RecordStore in_memory;
      std::optional<io::Checkpoint> on_disk;
      if (checkpoint_) on_disk.emplace(checkpoint_->store_for(loop));
      display_.emplace(run_.caller);
      const bool finished = loop.iterate(on_disk ? *on_disk : in_memory);
      display_.reset();
      if (finished) print_iterations(loop.history(), count(loop.history()) - 1);
      if (loop.results()) break;
      if (!finished || run_.world.any(setting_.stop(1))) {
        if (checkpoint_) checkpoint_->save(loop);
        return false;
      }
      if (checkpoint_) checkpoint_->save_if_due(loop);
    }
    return true;
  }

  /// For work that a stop would lose, and that no wall time may therefore cut short in every run.
  detail::Setting without_checkpoint() const {
    detail::Setting setting = setting_;
    setting.stop = [this](int /*batches*/) { return run_.caller.wants_stop(); };
    setting.execution.progress = nullptr;
    return setting;
  }

  void add_figures(const detail::ScfLoop& loop, io::StoredScf& stored) const {
    const ScfResults& results = stored.results;
    const ScfIteration& last = results.history.back();
    stored.figures.insert(
        {{"iterations", count(results.history)},
         {"total_energy", results.total_energy},
         {"free_energy", results.free_energy},
         {"fermi_energy", results.fermi_energy},
         {"moment", last.moment},
         {"residual", last.residual},
         {"charge_error", results.charge_error},
         {"bottom", results.bottom},
         {"inequivalent_sites", loop.cell().spheres()},
         {"ranks", run_.world.size()},
         {"flops", run_.world.reduce(loop.cell().solver.effort().flops, detail::Reduction::sum)}});
    stored.seconds = run_.phases.seconds();
  }

  void write_juelich(ScfResults results) const {
    const std::vector<int> all =
        detail::first_numbers(run_.world.is_root() ? count(results.potentials.species) : 0);
    results.potentials = detail::shared(std::move(results.potentials), all, run_.world);
    if (run_.world.is_root()) io::write_text(arguments_.juelich, io::to_juelich(results));
  }

  Exit plot(const io::StoredScf& stored) {
    const ScfResults& results = stored.results;
    detail::GreenProblem& problem = input_.problem;
    problem.energies = detail::valence_line(results.bottom, results.fermi_energy).energies();
    problem.fermi_level = results.fermi_energy;
    problem.potentials.spins = results.potentials.spins;
    if (problem.options.precision ||
        !(problem.options.has_zone() || problem.options.sums_k_points()))
      problem.options.precision = plotted_precision;
    const std::optional<detail::GreenSummary> summary =
        detail::find_dos(results, problem.options, problem.energies, without_checkpoint());
    if (!summary) {
      run_.report.message =
          "stopped before the plot; the output is complete, and --restart draws it";
      return Exit::stopped;
    }
    std::vector<io::Plot> plots = io::scf_plots(stored);
    plots.insert(plots.begin(), io::dos_plot(problem, *summary));
    if (run_.world.is_root()) io::write_text(arguments_.plot, io::to_svg(plots));
    return Exit::done;
  }

  const ScfArguments& arguments_;
  Run& run_;
  io::ScfInput input_;
  io::Provenance provenance_;
  detail::Setting setting_;
  std::optional<ScfCheckpoint> checkpoint_;
  std::optional<ProgressDisplay> display_;
};

}  // namespace

Exit scf(const ScfArguments& arguments, Run& run) {
  begin_job(arguments, run);
  const Run::Paths outputs{arguments.output, arguments.plot, arguments.juelich};
  run.protect(outputs, {arguments.input});
  const io::TextFile file = input_of(arguments);
  io::ScfInput input = io::parse_scf_input(file, run.for_input);
  run.protect(outputs, input.files);
  run.agree_on_input(input.fingerprint);
  run.start_on_all_ranks();
  return ScfRun(arguments, run, file, std::move(input)).run();
}

}  // namespace kokkr::driver
