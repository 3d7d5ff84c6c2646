// kokkr green: Green functions, densities of states and charges.
#include <algorithm>

#include <kokkr/base/device.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/green/solver.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/kkr/contour.hpp>
#include <kokkr/results/checkpoint.hpp>
#include <kokkr/results/green_output.hpp>
#include <kokkr/results/plots.hpp>

#include "green_words.hpp"
#include "job.hpp"
#include "progress.hpp"

namespace kokkr::driver {
namespace {

using detail::Reduction;

class GreenRun {
 public:
  GreenRun(const GreenArguments& arguments, Run& run, const io::TextFile& file,
           io::GreenInput input)
      : arguments_(arguments),
        run_(run),
        world_(run.world),
        problem_(std::move(input.problem)),
        locating_errors_(std::move(input.locating_errors)),
        provenance_{"green", file.text, run.report.build, input.fingerprint} {
    if (arguments.output.empty()) problem_.options.keep_green = false;
    if (!arguments.keeps_checkpoint()) return;
    checkpoint_.emplace(
        io::Checkpoint::Options{checkpoint_folder(arguments, run), input.fingerprint,
                                detail::RecordLayout(problem_.options).size,
                                arguments.checkpoint_interval},
        arguments.restart, world_);
  }

  Exit run() {
    for (const std::string& line : io::describe(problem_)) understand(line);
    if (problem_.contour)
      problem_.energies = detail::first_energies(*problem_.contour, problem_.options);
    if (repeat_finished()) return Exit::done;
    if (world_.is_root()) require_disk();
    detail::Ending ending = plan() ? solve() : detail::Ending::stopped;
    if (ending != detail::Ending::stopped && !find_bands()) ending = detail::Ending::stopped;
    run_.phases.enter("output");
    count_effort();
    if (ending == detail::Ending::stopped) return stopped_early(arguments_, run_);
    if (ending == detail::Ending::no_fermi_level)
      provenance_.fingerprint = 0;  // so it never counts as complete
    const Exit exit = judge(write_results(), ending);
    world_.together([] {});
    if (checkpoint_) checkpoint_->remove();
    return exit;
  }

 private:
  detail::RecordStore& store() { return checkpoint_ ? *checkpoint_ : in_memory_; }

  /// Gives a finished job's table, plot and report again, so that the rest of a chain of jobs costs
  /// and loses nothing.
  bool repeat_finished() {
    if (!arguments_.restart || !checkpoint_ || checkpoint_->resumed()) return false;
    std::optional<io::FinishedGreen> finished;
    // A system is saved on the way to the results.
    if (world_.is_root() &&
        (arguments_.system.path.empty() || std::filesystem::exists(arguments_.system.path)))
      finished = io::read_finished_green(arguments_.output, provenance_.fingerprint);
    if (finished) {
      run_.tell(fmt::format(
          "{} is complete already{}", arguments_.output,
          finished->has_errors
              ? ""
              : ", with the defaults of an earlier version and no estimate of its errors"));
      problem_.energies = finished->energies;
      run_.report.figures = finished->figures;
      run_.report.groups["seconds_of_the_job"] = finished->seconds;
      add_to_report(finished->summary);
      run_.caller.print(io::green_table(problem_, finished->summary));
      write_plot(finished->summary);
    }
    return world_.any(finished.has_value());
  }

  /// The checkpoint is about as large as the output, and stays until that is whole.
  void require_disk() const {
    const double bytes = io::green_output_bytes(problem_);
    io::require_disk(arguments_.output, checkpoint_ && !checkpoint_->resumed() ? 2 * bytes : bytes);
  }

  void understand(const std::string& line) { driver::understand(line, run_); }

  void announce_checkpoint() const {
    if (checkpoint_ && checkpoint_->damaged_parts() > 0)
      run_.tell(fmt::format("{} of the checkpoint's parts are damaged, so their work is done again",
                            checkpoint_->damaged_parts()));
    if (arguments_.restart && checkpoint_)
      run_.tell(checkpoint_->found_outdated() ? "the checkpoint was made with the settings of an "
                                                "earlier version, so its work is done again"
                : checkpoint_->resumed()      ? "going on from the checkpoint"
                                              : "there is no checkpoint, so this run starts anew");
  }

  /// False if it was stopped.
  bool plan() {
    detail::Setting setting = job_setting(arguments_, run_);
    announce_checkpoint();
    if (world_.is_root())
      setting.execution.progress = [this](double done) { display_->show(done); };

    run_.phases.enter("setup");
    std::optional<Contour>& contour = problem_.contour;
    // Saving a system needs all potentials, of which a rank keeps only its own.
    std::optional<detail::GreenProblem> whole;
    if (!arguments_.system.path.empty() && world_.is_root()) whole = problem_;

    // Only a search for the Fermi level calls the plan more than once.
    detail::FirstWork first{problem_.potentials.spins, problem_.energies};
    if (!contour || !contour->electrons) {
      setting.execution.cache_bytes = 0;
      first.finished = store().finished();
    }
    solver_.emplace(problem_.structure, problem_.options, std::move(setting), first);
    problem_.potentials = solver_->own_potentials(std::move(problem_.potentials));

    if (contour) {
      std::optional<Contour> complete;
      locating_errors_(
          [&] { complete = detail::with_bottom(*solver_, problem_.potentials, *contour); });
      if (!complete) return false;
      contour = complete;
      problem_.energies = detail::first_energies(*contour, problem_.options);
      understand(fmt::format("a contour from {:.4f} Ry at {:g} K", contour->bottom.value(),
                             contour->temperature));
      run_.report.figures["bottom"] = contour->bottom.value();
    }
    for (const std::string& line :
         describe_choices(solver_->geometry(), problem_.potentials, problem_.energies))
      understand(line);
    if (!whole) return true;
    whole->energies = problem_.energies;
    if (!save_system(arguments_.system, std::move(*whole),
                     {"green", provenance_.input, provenance_.build},
                     solver_->setting().machine->for_each()))
      run_.tell(
          "the saved system has hard walls, since its sources share one matrix; --save-site gives "
          "one with its wall");
    return true;
  }

  detail::Ending solve() {
    display_.emplace(run_.caller);
    detail::SolvedContour solved{detail::Ending::finished, problem_.energies};
    if (problem_.contour) {
      solved = detail::solve_contour(
          *solver_, problem_.potentials, *problem_.contour, store(),
          [&](const detail::FermiTrial& trial) {
            display_.emplace(run_.caller);
            run_.tell(fmt::format("a Fermi level of {:.8f} Ry gives {:.6f} electrons", trial.fermi,
                                  trial.electrons));
          });
    } else if (!solver_->solve(problem_.potentials, problem_.energies, store())) {
      solved.ending = detail::Ending::stopped;
    }
    display_.reset();
    problem_.energies = std::move(solved.energies);
    return solved.ending;
  }

  /// False if it was stopped.
  bool find_bands() {
    if (problem_.band_path.empty()) return true;
    bands_ = solver_->spectral_function(problem_.potentials, problem_.energies, problem_.band_path);
    return !bands_.empty();
  }

  void count_effort() {
    const GreenEffort& effort = solver_->effort();
    const detail::Placement& placement = solver_->setting().placement;
    const double seconds = run_.phases.seconds()["solve"];
    // Ranks that take turns on one GPU do not run side by side.
    const double rate = seconds > 0 ? (effort.flops - effort.helper_flops) / seconds /
                                          (placement.turns != nullptr ? placement.sharers : 1)
                                    : 0;
    const std::vector<double> sums = world_.reduce(
        {effort.flops, effort.helper_flops, rate, 1.0 * effort.batches}, Reduction::sum);
    run_.report.figures.insert({{"flops", sums[0]},
                                {"flops_on_cpu", sums[1]},
                                {"solver_flops_per_second", sums[2]},
                                {"batches", sums[3]},
                                {"ranks", world_.size()},
                                {"groups", solver_->groups()}});
    run_.report.figures["gpu_bytes"] = world_.reduce(
        std::round(detail::peak_gpu_bytes() / placement.sharers), Reduction::greatest);
  }

  detail::GreenSummary write_results() {
    detail::GreenSummary summary;
    const auto collate = [&](detail::GreenSink* sink) {
      summary = solver_->collect(problem_.potentials, problem_.energies, store(), sink);
      summary.spectral_function = bands_;
      if (world_.is_root()) run_.caller.print(io::green_table(problem_, summary));
      return summary;
    };
    if (arguments_.output.empty()) {
      collate(nullptr);
    } else {
      io::Report so_far = run_.report;
      so_far.seconds = run_.phases.seconds();
      io::write_green(world_, arguments_.output, provenance_, problem_, so_far,
                      [&](detail::GreenSink& sink) { return collate(&sink); });
    }
    write_plot(summary);
    return summary;
  }

  void write_plot(const detail::GreenSummary& summary) const {
    if (!arguments_.plot.empty() && world_.is_root())
      io::write_text(arguments_.plot, io::to_svg(io::green_plots(problem_, summary)));
  }

  void add_to_report(const detail::GreenSummary& summary) {
    std::map<std::string, double>& figures = run_.report.figures;
    figures.insert({{"applications", summary.all_applications},
                    {"blocks", summary.blocks},
                    {"blocks_not_converged", summary.blocks_not_converged}});
    if (problem_.contour)
      figures.insert({{"fermi_energy", problem_.energies.fermi},
                      {"electrons", summary.electrons},
                      {"interstitial_charge", summary.interstitial_charge},
                      {"charge_error", summary.charge_error}});
    figures["error_over_precision"] = summary.excess;
    run_.report.tables["choices"] = choices_made(summary, problem_.energies);
  }

  Exit judge(const detail::GreenSummary& summary, detail::Ending ending) {
    add_to_report(summary);
    std::map<std::string, double>& seconds = run_.phases.seconds();
    run_.tell(fmt::format(
        "{:.0f} of {:.0f} Green blocks converged: {:.0f} applications in {:.2f} s, {:.1f} GFlop/s; "
        "the operator took {:.2f} s{}",
        summary.blocks - summary.blocks_not_converged, summary.blocks, summary.all_applications,
        seconds["solve"], 1e-9 * run_.report.figures["solver_flops_per_second"],
        seconds["operator"] + seconds["plan"] + seconds["load"],
        solver_->setting().machine->capacity().loads_beside ? " beside that" : ""));
    run_.report.message = why_failed(summary, problem_.options, problem_.energies);
    if (run_.report.message.empty()) run_.tell(describe_errors(summary, problem_.options));
    if (run_.report.message.empty() && ending == detail::Ending::no_fermi_level) {
      run_.report.message =
          "no Fermi level was found for that number of electrons; the output is that of the last "
          "trial";
    }
    return run_.report.message.empty() ? Exit::done : Exit::not_converged;
  }

  const GreenArguments& arguments_;
  Run& run_;
  detail::Communicator& world_;
  detail::GreenProblem problem_;
  decltype(io::GreenInput::locating_errors) locating_errors_;
  io::Provenance provenance_;

  std::optional<io::Checkpoint> checkpoint_;
  detail::RecordStore in_memory_;
  std::optional<ProgressDisplay> display_;
  std::optional<detail::GreenSolver> solver_;
  std::vector<double> bands_;
};

}  // namespace

Exit green(const GreenArguments& arguments, Run& run) {
  const std::string& system = arguments.system.path;
  begin_job(arguments, run);
  const Run::Paths outputs{arguments.output, arguments.plot, system};
  run.protect(outputs, {arguments.input});

  io::require_hdf5(system);
  const io::TextFile file = input_of(arguments);
  io::GreenInput input = io::parse_green_input(file, run.for_input);
  run.protect(outputs, input.files);
  run.agree_on_input(input.fingerprint);
  run.start_on_all_ranks();
  return GreenRun(arguments, run, file, std::move(input)).run();
}

}  // namespace kokkr::driver
