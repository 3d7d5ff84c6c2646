// kokkr model predict: time, memory and efficiency against the number of nodes.
#include <kokkr/base/require.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/input/input.hpp>
#include <kokkr/kkr/contour.hpp>
#include <kokkr/kkr/overlap.hpp>
#include <kokkr/kkr/points.hpp>

#include "model.hpp"
#include "scaling.hpp"
#include "survey.hpp"
#include "trial.hpp"

namespace kokkr::driver {
namespace {

using detail::MachineModel;

/// Of the table, unless more are asked for.
constexpr int most_nodes = 1024;

/// What is to be predicted.
struct Subject {
  double solves;
  std::function<Forecast(int nodes)> on;
  std::vector<std::string> notes;
};

Forecast forecast(const detail::Portion& portion, double solves, int nodes,
                  const MachineModel& machine) {
  const perf::Exchange exchange = detail::exchange_of(portion, machine.gpu.has_value());
  const detail::PhaseSeconds seconds = detail::predict_seconds(portion, machine);
  return {nodes,
          seconds,
          detail::predict_memory(portion, seconds.at("compute"), machine),
          exchange,
          exchange.flops / (portion.sources * portion.points) * solves,
          portion.applications,
          detail::extrapolations(portion, nodes, machine)};
}

Subject from_paper(const perf::Workload& numbers, const MachineModel& machine) {
  const auto on = [=](int nodes) {
    perf::Workload workload = numbers;
    workload.nodes = nodes;
    const perf::Exchange exchange = perf::paper_exchange(detail::rank_of(workload, machine));
    const detail::Footprint memory =
        detail::paper_memory(detail::rank_of(workload, machine), machine);
    return Forecast{nodes,    detail::paper_seconds(workload, machine),     memory,
                    exchange, perf::paper_exchange(workload).flops * nodes, 2 * workload.iterations,
                    {}};
  };
  return {
      numbers.atoms, on, {"all times: they follow from the machine's speeds, with no overheads"}};
}

Subject from_numbers(const perf::Workload& numbers, const MachineModel& machine) {
  const double solves = numbers.atoms * numbers.points;
  const auto on = [=](int nodes) {
    return forecast(survey(numbers, nodes * machine.ranks_per_node, machine), solves, nodes,
                    machine);
  };
  return {solves, on, {"the geometry: that of a dense solid in which no two sites are alike"}};
}

Subject from_jacobi(const PredictArguments& arguments, double iterations,
                    const MachineModel& machine) {
  const double rows = arguments.jacobi[0];
  const double columns = arguments.jacobi[1];
  const auto exchange_of = arguments.paper ? perf::paper_jacobi_exchange : perf::jacobi_exchange;
  const auto on = [=](int nodes) {
    const double ranks = nodes * machine.ranks_per_node;
    const perf::Exchange exchange = exchange_of({rows, columns, ranks, iterations});
    const double strip = 8 * (std::ceil(rows / ranks) + 2) * columns;
    const detail::Footprint memory =
        machine.gpu ? detail::Footprint{2 * strip, 3 * strip} : detail::Footprint{5 * strip, 0};
    return Forecast{nodes,    detail::jacobi_seconds(exchange, iterations, machine), memory,
                    exchange, exchange_of({rows, columns, 1, iterations}).flops,     iterations,
                    {}};
  };
  return {rows, on, {"all times: they follow from the machine's speeds, with no overheads"}};
}

Subject from_input(const PredictArguments& arguments, const MachineModel& machine, Run& run) {
  io::GreenInput input = io::parse_green_input(io::read_text(arguments.input, io::max_input_bytes));
  input.files.emplace_back(arguments.machine);
  run.protect({arguments.plot}, input.files);
  const auto problem = std::make_shared<detail::GreenProblem>(std::move(input.problem));
  std::vector<std::string> notes;
  std::vector<double> applications;
  detail::PhaseSeconds measured{{"input", run.phases.total()}};
  if (problem->contour)
    problem->energies = detail::first_energies(*problem->contour, problem->options);
  const GreenOptions& given = problem->options;
  if (!(given.has_zone() || given.sums_k_points()) ||
      !(given.screening.cluster_sites || given.screening.is_off())) {
    const std::vector<detail::Scalar>& energies = problem->energies.points;
    const detail::Scalar hardest = *std::max_element(
        energies.begin(), energies.end(),
        [](auto a, auto b) { return detail::iteration_cost(a) < detail::iteration_cost(b); });
    problem->options = detail::as_iteration({problem->structure, given}, hardest);
    notes.emplace_back(
        "zone and cluster: all energies get the first choice for the hardest, and no direct solve");
  }
  const detail::Geometry geometry(problem->structure, problem->options);
  if (arguments.iterations) {
    applications.assign(problem->energies.points.size(),
                        *arguments.iterations * (problem->options.method == Method::tfqmr ? 2 : 1));
  } else {
    run.start();
    run.phases.enter("probe");
    run.tell("solving a few sources to count their iterations; --iterations saves that");
    const std::shared_ptr<detail::Machine> here = detail::default_machine();
    const detail::Stopwatch potentials;
    std::vector<Species>& species = problem->potentials.species;
    detail::overlap_atoms(geometry, detail::first_numbers(detail::count(species)), species,
                          here->for_each());
    measured["setup"] = potentials.seconds();
    applications = probe_applications(*problem, here);
    notes.emplace_back("the iterations: they are those of a sample of the sources and energies");
  }
  if (problem->contour && problem->contour->electrons)
    notes.emplace_back("the search for the Fermi level: each of its trials costs this much");
  const double solves =
      1.0 * detail::count(problem->options.sources) *
      detail::Points(geometry, problem->potentials.spins, problem->energies).size();
  const auto on = [=](int nodes) {
    Forecast row = forecast(survey(*problem, applications, nodes * machine.ranks_per_node, machine),
                            solves, nodes, machine);
    for (const auto& [phase, seconds] : machine.fit ? measured : detail::PhaseSeconds()) {
      row.seconds[phase] += seconds;
      row.seconds["total"] += seconds;
    }
    return row;
  };
  return {solves, on, notes};
}

/// Powers of two, and the number that was asked for. One that has too little memory is left out.
std::vector<Forecast> scale_up(const Subject& subject, std::optional<int> wanted,
                               const MachineModel& machine, Run& run) {
  const int last = wanted.value_or(
      static_cast<int>(std::clamp<double>(subject.solves / machine.ranks_per_node, 1, most_nodes)));
  std::vector<Forecast> rows;
  for (int nodes = 1;; nodes = std::min(last, 2 * nodes)) {
    try {
      rows.push_back(subject.on(nodes));
    } catch (const ResourceError& error) {
      if (nodes == last) throw;
      run.tell(fmt::format("on {} nodes there is {}", nodes, error.what()));
    }
    if (nodes == last) return rows;
  }
}

}  // namespace

Exit predict(const PredictArguments& arguments, Run& run) {
  run.protect({arguments.plot}, {arguments.input, arguments.machine});
  if (!run.world.is_root()) return Exit::done;

  const bool jacobi = !arguments.jacobi.empty();
  const bool has_input = !arguments.input.empty();
  detail::require(
      has_input || ((arguments.has_atoms || jacobi) && arguments.iterations),
      "give an input of kokkr green, or --atoms and --iterations, or --jacobi and --iterations");
  const MachineModel machine = load_machine(arguments.machine);
  perf::Workload numbers = arguments.numbers;
  numbers.iterations = arguments.iterations.value_or(0);
  const Subject subject = has_input         ? from_input(arguments, machine, run)
                          : jacobi          ? from_jacobi(arguments, numbers.iterations, machine)
                          : arguments.paper ? from_paper(numbers, machine)
                                            : from_numbers(numbers, machine);
  run.phases.enter("predict");
  Scaling scaling{machine, scale_up(subject, arguments.nodes, machine, run), {}, subject.notes};
  scaling.chosen = arguments.nodes ? scaling.rows.back() : scaling.rows.front();
  for (const std::string& note : scaling.rows.back().extrapolated) scaling.notes.push_back(note);
  for (const std::string& note : scaling.chosen.extrapolated) {
    if (std::find(scaling.notes.begin(), scaling.notes.end(), note) == scaling.notes.end())
      scaling.notes.push_back(note);
  }
  if (arguments.paper && !jacobi) scaling.intensity = detail::paper_intensity(numbers.block_size);

  run.caller.print(scaling.table());
  scaling.add_to(run.report);
  if (!arguments.plot.empty()) io::write_text(arguments.plot, io::to_svg(scaling.plots()));
  return Exit::done;
}

}  // namespace kokkr::driver
