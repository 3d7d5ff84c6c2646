#include <algorithm>

#include <fmt/format.h>

#include <kokkr/perf/fit.hpp>
#include <kokkr/perf/prediction.hpp>

namespace kokkr::detail {
namespace {

/// One port of EDR InfiniBand for a node.
constexpr Network assumed_network{1e-6, 12.5e9};

double update_seconds(double messages, double bytes, const MachineModel& machine) {
  const Network network = machine.network.value_or(
      Network{assumed_network.latency, assumed_network.bandwidth / machine.ranks_per_node});
  return messages * network.latency + bytes / network.bandwidth;
}

/// Arithmetic and memory traffic overlap.
double solver_seconds(double flops, double bytes, const Processor& processor) {
  return std::max(flops / processor.solver_flops, bytes / processor.bandwidth);
}

/// From the hardware's figures alone, which say nothing of planning.
PhaseSeconds bounds(const std::map<std::string, Amounts>& amounts, const MachineModel& machine) {
  const Amounts& solve = amounts.at("solve");
  return {{"operator", amounts.at("operator").at("flops") / machine.cpu.solver_flops},
          {"load", amounts.at("load").at("bytes") /
                       (machine.gpu ? machine.link_bandwidth : machine.cpu.bandwidth)},
          {"solve", solver_seconds(solve.at("flops"), solve.at("bytes"), machine.solver())}};
}

/// Follows the rounds through the pipeline. The rows of the next travel while one is solved. Beside
/// a GPU they are also built and planned meanwhile, and on a CPU in turn.
double compute_seconds(const Portion& portion, PhaseSeconds phases, bool on_gpu) {
  const std::vector<double>& fresh = portion.rows.fresh;
  const double passes = portion.passes();
  if (!on_gpu) {
    const double work = phases["operator"] + phases["plan"] + phases["load"] + phases["solve"];
    return std::max(phases["update"], work + phases["update"] * fresh[0] / passes);
  }
  // Later passes go as the last of these does.
  const auto followed = static_cast<std::size_t>(std::min(passes, 4.0));
  const double steps = passes * static_cast<double>(fresh.size());
  const double batches = portion.batches();
  const auto rows = [&](std::size_t step) { return fresh[step % fresh.size()] / passes; };
  double arrived = (phases["operator"] + phases["update"]) * rows(0);
  double planned = 0;
  double solved = 0;
  double last_pass = 0;
  for (std::size_t step = 0; step < followed * fresh.size(); ++step) {
    if (step % fresh.size() == 0) last_pass = solved;
    const double next = static_cast<double>(step + 1) < steps ? rows(step + 1) : 0;
    const double start = std::max(planned, arrived);
    arrived = start + (phases["operator"] + phases["update"]) * next;
    const double first_ready = start + (phases["plan"] + phases["load"]) / batches;
    planned = start + phases["plan"] / steps;
    solved =
        std::max(std::max(solved, first_ready) + std::max(phases["solve"], phases["load"]) / steps,
                 planned + (phases["load"] + phases["solve"]) / batches);
  }
  return solved + (passes - static_cast<double>(followed)) * (solved - last_pass);
}

}  // namespace

PhaseSeconds predict_seconds(const Portion& portion, const MachineModel& machine) {
  const std::map<std::string, Amounts> amounts = amounts_of(portion, machine.gpu.has_value());
  PhaseSeconds phases;
  if (machine.fit) {
    phases["start"] = machine.fit->start_seconds;
    for (const auto& [name, model] : machine.fit->phases)
      phases[name] = seconds_for(model, amounts.at(name));
  } else {
    phases = bounds(amounts, machine);
  }
  const Amounts& update = amounts.at("update");
  phases["update"] = update_seconds(update.at("calls"), update.at("bytes"), machine);
  phases["compute"] = compute_seconds(portion, phases, machine.gpu.has_value());
  double total = 0;
  for (const char* name : {"start", "setup", "compute", "output"})
    total += phases.count(name) > 0 ? phases[name] : 0;
  phases["total"] = total;
  return phases;
}

perf::Workload rank_of(perf::Workload workload, const MachineModel& machine) {
  workload.atoms = std::ceil(workload.atoms / (workload.nodes * machine.ranks_per_node));
  workload.nodes = 1;
  return workload;
}

PhaseSeconds paper_seconds(const perf::Workload& workload, const MachineModel& machine) {
  const perf::Exchange exchange = perf::paper_exchange(rank_of(workload, machine));
  PhaseSeconds phases{{"solve", solver_seconds(exchange.flops, 2 * exchange.loads + exchange.stores,
                                               machine.solver())},
                      {"load", machine.gpu ? exchange.transfers / machine.link_bandwidth : 0},
                      {"update", update_seconds(workload.points, exchange.network, machine)}};
  phases["total"] = phases.at("solve") + phases.at("load") + phases.at("update");
  return phases;
}

PhaseSeconds jacobi_seconds(const perf::Exchange& exchange, double iterations,
                            const MachineModel& machine) {
  const double solve =
      solver_seconds(exchange.flops, exchange.loads + exchange.stores, machine.solver());
  const double load = machine.gpu ? exchange.transfers / machine.link_bandwidth : 0;
  const double update =
      update_seconds(exchange.network > 0 ? 2 * iterations : 0, exchange.network, machine);
  return {{"solve", solve},
          {"load", load},
          {"update", update},
          {"total", std::max(solve, update) + load}};
}

double attainable_flops(const Processor& processor, double intensity) {
  return std::min(processor.peak_flops, intensity * processor.bandwidth);
}

std::vector<std::string> extrapolations(const Portion& portion, double nodes,
                                        const MachineModel& machine) {
  std::vector<std::string> notes;
  if (nodes * machine.ranks_per_node > 1 && !machine.network)
    notes.emplace_back("the network was not measured; a node is taken to have 12.5 GB/s");
  if (!machine.fit) {
    notes.emplace_back("all times: they are bounds from the hardware's figures, not from a fit");
    return notes;
  }
  const Calibration& fit = *machine.fit;
  if (portion.block_size != fit.block_size) {
    notes.push_back(fmt::format(
        "blocks of {}: the fit is for {}, and speeds differ severalfold; fit again with --block {}",
        portion.block_size, fit.block_size, portion.block_size));
  }
  const auto check = [&](const char* what, double value, Span span) {
    if (!span.holds(std::round(value))) {
      notes.push_back(
          fmt::format("{:.0f} {}: the fit saw {:g} to {:g}", value, what, span.least, span.most));
    }
  };
  check("sites in a zone", portion.zone, fit.zone);
  check("sites in a cluster", portion.cluster, fit.cluster);
  check("applications", portion.applications, fit.applications);
  check("solves on a rank", portion.solves(), fit.sources);
  if (nodes > fit.nodes) notes.push_back(fmt::format("{} nodes: the fit saw {}", nodes, fit.nodes));
  return notes;
}

}  // namespace kokkr::detail
