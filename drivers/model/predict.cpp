// kokkr model predict: time, memory and efficiency against the number of nodes.
#include <kokkr/base/require.hpp>

#include "subject.hpp"
#include "survey.hpp"

namespace kokkr::driver {
namespace {

using detail::MachineModel;

/// Of the table, unless more are asked for.
constexpr int most_nodes = 1024;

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

Exit predict(const PredictArguments& arguments, Run& run) {
  run.protect({arguments.plot}, {arguments.input, arguments.machine});
  if (!run.world.is_root()) return Exit::done;

  const bool jacobi = !arguments.jacobi.empty();
  const bool has_input = !arguments.input.empty();
  detail::require(has_input || ((arguments.has_atoms || jacobi) && arguments.iterations),
                  "give an input of kokkr green or scf, or --atoms and --iterations, or --jacobi "
                  "and --iterations");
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
  for (const Forecast* row : {&scaling.rows.back(), &scaling.chosen}) {
    for (const std::string& note : row->extrapolated) {
      if (std::find(scaling.notes.begin(), scaling.notes.end(), note) == scaling.notes.end())
        scaling.notes.push_back(note);
    }
  }
  if (arguments.paper && !jacobi) scaling.intensity = detail::paper_intensity(numbers.block_size);

  run.caller.print(scaling.table());
  scaling.add_to(run.report);
  if (!arguments.plot.empty()) io::write_text(arguments.plot, io::to_svg(scaling.plots()));
  return Exit::done;
}

}  // namespace kokkr::driver
