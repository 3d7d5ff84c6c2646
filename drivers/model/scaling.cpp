#include "scaling.hpp"

#include <fmt/format.h>

namespace kokkr::driver {
namespace {

/// Those that the model has, in the order of a run.
std::vector<std::string> phases_of(const Forecast& row) {
  std::vector<std::string> names;
  for (const char* name : {"input", "start", "setup", "operator", "update", "plan", "load", "solve",
                           "output", "spheres", "total"}) {
    if (row.seconds.count(name) > 0) names.emplace_back(name);
  }
  return names;
}

double node_seconds(const Forecast& row) { return row.nodes * row.seconds.at("total"); }

/// Against the fewest nodes.
double efficiency(const Scaling& scaling, const Forecast& row) {
  return node_seconds(scaling.rows[0]) / node_seconds(row);
}

double intensity_of(const Scaling& scaling) {
  const perf::Exchange& exchange = scaling.chosen.exchange;
  return scaling.intensity.value_or(exchange.flops / (exchange.loads + exchange.stores));
}

io::Report::Figures figures_of(const Scaling& scaling, const Forecast& row) {
  return {{"nodes", row.nodes},
          {"ranks", row.nodes * scaling.machine.ranks_per_node},
          {"efficiency", efficiency(scaling, row)},
          {"node_hours", node_seconds(row) / 3600},
          {"host_bytes", std::round(row.memory.host_bytes)},
          {"gpu_bytes", std::round(row.memory.gpu_bytes)}};
}

}  // namespace

std::string Scaling::table() const {
  const detail::Processor& solver = machine.solver();
  std::string text = fmt::format(
      "# {}, ranks on a node: {}; balance {:.1f} flop/byte\n"
      "# {:.4g} GFlop in all, {:.4g} applications for each solve\n"
      "# at {:.3g} flop/byte, {:.0f} GFlop/s are attainable on a rank\n"
      "# seconds of each phase, and GB on each rank\n#{:>7}",
      machine.name, machine.ranks_per_node, detail::balance(solver), 1e-9 * chosen.flops,
      chosen.applications, intensity_of(*this),
      1e-9 * detail::attainable_flops(solver, intensity_of(*this)), "nodes");
  for (const std::string& phase : phases_of(chosen)) text += fmt::format("{:>10}", phase);
  text +=
      fmt::format("{:>12}{:>12}{:>10}{:>10}\n", "efficiency", "node_hours", "host_GB", "GPU_GB");
  for (const Forecast& row : rows) {
    text += fmt::format("{:8}", row.nodes);
    for (const std::string& phase : phases_of(row))
      text += fmt::format(" {:9.3g}", row.seconds.at(phase));
    text += fmt::format(" {:11.2f} {:11.3g} {:9.3g} {:9.3g}\n", efficiency(*this, row),
                        node_seconds(row) / 3600, 1e-9 * row.memory.host_bytes,
                        1e-9 * row.memory.gpu_bytes);
  }
  for (const std::string& note : notes) text += "# extrapolated: " + note + "\n";
  return text;
}

std::vector<io::Plot> Scaling::plots() const {
  const auto curve = [&](const std::string& label, const auto& value) {
    io::Curve result{label, {}};
    for (const Forecast& row : rows) result.points.emplace_back(row.nodes, value(row));
    return result;
  };
  io::Plot time{"Predicted for " + machine.name, "nodes", "seconds", {}, true, true};
  for (const char* phase :
       {"total", "solve", "operator", "update", "plan", "load", "setup", "spheres"}) {
    if (chosen.seconds.count(phase) > 0)
      time.curves.push_back(
          curve(phase, [&](const Forecast& row) { return row.seconds.at(phase); }));
  }
  io::Plot memory{"Memory of a rank", "nodes", "GB", {}, true, true};
  memory.curves.push_back(
      curve("host", [](const Forecast& row) { return 1e-9 * row.memory.host_bytes; }));
  if (machine.gpu)
    memory.curves.push_back(
        curve("GPU", [](const Forecast& row) { return 1e-9 * row.memory.gpu_bytes; }));
  const io::Curve share =
      curve("total", [&](const Forecast& row) { return efficiency(*this, row); });
  return {time, {"Parallel efficiency", "nodes", "efficiency", {share}, true, false}, memory};
}

void Scaling::add_to(io::Report& report) const {
  const perf::Exchange& exchange = chosen.exchange;
  report.seconds = chosen.seconds;
  report.figures = figures_of(*this, chosen);
  report.figures.insert({{"flops", chosen.flops},
                         {"applications_per_solve", chosen.applications},
                         {"intensity", intensity_of(*this)},
                         {"balance", detail::balance(machine.solver())},
                         {"attainable_flops_per_second",
                          detail::attainable_flops(machine.solver(), intensity_of(*this))}});
  report.groups["exchange_per_rank"] = {{"flops", exchange.flops},
                                        {"loads", exchange.loads},
                                        {"stores", exchange.stores},
                                        {"transfers", exchange.transfers},
                                        {"network", exchange.network}};
  for (const Forecast& row : rows) {
    io::Report::Figures& figures = report.tables["scaling"].emplace_back(figures_of(*this, row));
    for (const auto& [phase, seconds] : row.seconds) figures[phase + "_seconds"] = seconds;
  }
  report.notes["extrapolated"] = notes;
}

}  // namespace kokkr::driver
