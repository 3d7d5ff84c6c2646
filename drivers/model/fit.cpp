// kokkr model fit: a machine file from a sweep on this machine.
#include <kokkr/base/device.hpp>
#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/perf/portion.hpp>

#include "../progress.hpp"
#include "kernels.hpp"
#include "model.hpp"
#include "survey.hpp"
#include "sweep.hpp"
#include "trial.hpp"

namespace kokkr::driver {
namespace {

using detail::count;

void widen(detail::Span& span, double value) {
  value = std::round(value);
  span = {span.most == 0 ? value : std::min(span.least, value), std::max(span.most, value)};
}

/// All ranks run the same sweep at once, so that they compete as they do in a real run.
class Calibrator {
 public:
  Calibrator(const FitArguments& arguments, int lmax, Run& run)
      : arguments_(arguments),
        run_(run),
        lmax_(lmax),
        placement_(detail::find_placement(run.world)),
        on_gpu_(!detail::gpu_address().empty()) {}

  detail::MachineModel calibrate() {
    describe();
    run_.phases.enter("sweep");
    sweep();
    run_.phases.enter("roofs");
    measure_roofs();
    if (run_.world.size() > 1) fit_network();
    model_.fit = fit_;
    return model_;
  }

  const std::optional<detail::PhaseModel>& network() const { return network_; }

 private:
  std::unique_ptr<detail::Machine> new_machine() const {
    return detail::default_machine(placement_, {}, arguments_.tile);
  }

  void describe() {
    const std::map<std::string, std::string> facts(run_.report.build.begin(),
                                                   run_.report.build.end());
    model_.threads = std::stoi(facts.at("host_threads"));
    model_.name = !arguments_.name.empty() ? arguments_.name
                  : on_gpu_                ? facts.at("gpu")
                                           : placement_.ranks[0];
    model_.ranks_per_node = placement_.node_ranks;
    const std::shared_ptr<detail::Machine> machine = new_machine();
    const detail::MemoryBudget memory = machine->capacity().memory;
    model_.cpu.memory = memory.free_on_host + (on_gpu_ ? 0 : memory.free_on_device);
    if (on_gpu_) model_.gpu.emplace().memory = memory.free_on_device;

    const int size = fit_.block_size = arguments_.block_size;
    fit_.tile = arguments_.tile == Tile::automatic ? facts.at("tile") : name(arguments_.tile);
    fit_.padding = machine->stored_bytes(size, size) / detail::block_bytes(size);
    fit_.nodes = detail::divide_up(run_.world.size(), placement_.node_ranks);
    fit_.start_seconds = run_.phases.seconds()["start"];
    try_out(sweep_problems(lmax_, 0, *machine)[2], machine);
    fit_.idle_bytes = detail::peak_host_bytes();
    fit_.idle_gpu_bytes = detail::peak_gpu_bytes() / placement_.sharers;
    model_.fit = fit_;
  }

  // Repeats lie far apart, so that one disturbance spoils only one of them.
  void sweep() {
    const std::shared_ptr<detail::Machine> machine = new_machine();
    const std::vector<detail::GreenProblem> problems =
        sweep_problems(lmax_, arguments_.scale, *machine);
    std::vector<Trial> best(problems.size());
    ProgressDisplay display(run_.caller);
    for (int step = 0, steps = arguments_.repeats * count(problems); step < steps; ++step) {
      run_.world.together([] {});
      Trial trial = try_out(problems[step % count(problems)], machine);
      for (const auto& [phase, seconds] : best[step % count(problems)].seconds)
        trial.seconds[phase] = std::min(trial.seconds[phase], seconds);
      best[step % count(problems)] = trial;
      if (run_.world.is_root()) display.show((step + 1.0) / steps);
    }

    std::map<std::string, std::vector<detail::Timing>> timings;
    for (int k = 0; k < count(problems); ++k) {
      const detail::Portion portion = survey(problems[k], best[k].applications, 1, model_);
      io::Report::Figures& row = run_.report.tables["sweep"].emplace_back();
      for (const auto& [phase, amounts] : detail::amounts_of(portion, on_gpu_)) {
        if (phase == "update") continue;
        timings[phase].push_back({amounts, best[k].seconds[phase]});
        row[phase + "_seconds"] = best[k].seconds[phase];
        for (const auto& [amount, value] : amounts)
          row[fmt::format("{}_{}", phase, amount)] = value;
      }
      widen(fit_.zone, portion.zone);
      widen(fit_.cluster, portion.cluster);
      widen(fit_.applications, portion.applications);
      widen(fit_.sources, portion.solves());
    }
    for (const auto& [phase, of_phase] : timings) fit_.phases[phase] = detail::fit_phase(of_phase);
    fastest_solve_ = best_rate(timings["solve"], "flops");
    model_.link_bandwidth = best_rate(timings["load"], "bytes");
  }

  static double best_rate(const std::vector<detail::Timing>& timings, const char* amount) {
    double rate = 0;
    for (const detail::Timing& timing : timings)
      rate = std::max(rate, timing.amounts.at(amount) / timing.seconds);
    return rate;
  }

  void measure_roofs() {
    const auto set = [&](detail::Processor& processor, Where where) {
      run_.world.together([] {});
      const Roofs roofs = driver::measure_roofs(where);
      processor = {roofs.flops, roofs.bandwidth, roofs.flops, roofs.bandwidth, processor.memory};
    };
    set(model_.cpu, Where::host);
    if (model_.gpu) set(*model_.gpu, Where::solver);
    (model_.gpu ? *model_.gpu : model_.cpu).solver_flops = fastest_solve_;
  }

  void fit_network() {
    run_.phases.enter("network");
    const std::vector<detail::Timing> timings = time_messages(run_.world, arguments_.repeats);
    const detail::PhaseModel& model = network_.emplace(detail::fit_phase(timings));
    const double latency = timings[0].seconds;  // the fit hardly sees one so short
    const double per_byte = detail::seconds_for(model, {{"bytes", 1}});
    model_.network = {std::max(latency, detail::seconds_for(model, {{"calls", 1}})),
                      per_byte > 0 ? 1 / per_byte : best_rate(timings, "bytes")};
  }

  const FitArguments& arguments_;
  Run& run_;
  int lmax_;
  detail::Placement placement_;
  bool on_gpu_;
  detail::MachineModel model_;
  detail::Calibration fit_;
  double fastest_solve_ = 0;
  std::optional<detail::PhaseModel> network_;
};

std::string fit_line(const std::string& phase, const detail::PhaseModel& model) {
  std::string line = fmt::format("{:10}{:5.1f} % ", phase, 100 * model.error);
  for (const auto& [amount, rate] : model.rates) line += fmt::format("  {:.3g} {}", rate, amount);
  return line + "\n";
}

}  // namespace

Exit fit(const FitArguments& arguments, Run& run) {
  run.protect({arguments.output}, {});
  const int lmax = static_cast<int>(std::lround(std::sqrt(arguments.block_size))) - 1;
  detail::require((lmax + 1) * (lmax + 1) == arguments.block_size,
                  "--block is {}; it must be (lmax + 1)^2", arguments.block_size);
  run.start_on_all_ranks();
  Calibrator calibrator(arguments, lmax, run);
  const detail::MachineModel machine = calibrator.calibrate();
  if (!run.world.is_root()) return Exit::done;

  std::map<std::string, detail::PhaseModel> phases =
      machine.fit.value_or(detail::Calibration{}).phases;
  if (const std::optional<detail::PhaseModel>& network = calibrator.network())
    phases["update"] = *network;
  std::string table = fmt::format(
      "# {}, blocks of {}\n# phase, error in {}-fold cross-validation, and rates per second\n",
      machine.name, arguments.block_size, detail::folds);
  for (const auto& [phase, model] : phases) {
    table += fit_line(phase, model);
    run.report.groups["cross_validated_error"][phase] = model.error;
  }
  if (!machine.network)
    table += "update    not measured: that takes two ranks, best on two nodes\n";
  run.caller.print(table);
  io::write_text(arguments.output, io::to_toml(machine));
  run.tell("the machine file is " + arguments.output);
  return Exit::done;
}

}  // namespace kokkr::driver
