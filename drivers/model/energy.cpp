// kokkr model energy: joules per execution, from a power trace.
#include <fmt/ranges.h>

#include <kokkr/base/numbers.hpp>
#include <kokkr/results/plot.hpp>
#include <kokkr/trace/power_trace.hpp>

#include "model.hpp"

namespace kokkr::driver {
namespace {

using detail::ActivePhase;
using detail::count;
using detail::TraceEnergy;

constexpr int most_plotted_points = 2000, most_plotted_parts = 8;

/// Of all phases.
ActivePhase sum_of(const TraceEnergy& found) {
  ActivePhase sum{found.phases[0].start, 0, std::vector<double>(found.components.size())};
  for (const ActivePhase& phase : found.phases) {
    sum.seconds += phase.seconds;
    for (int k = 0; k < count(sum.joules); ++k) sum.joules[k] += phase.joules[k];
  }
  return sum;
}

std::string energy_table(const TraceEnergy& found) {
  std::string text =
      fmt::format("# active phases above {:.4g} W, and their joules\n# phase{:>12}{:>12}",
                  found.threshold, "start", "seconds");
  for (const detail::PowerSeries& series : found.components)
    text += fmt::format(" {:>13?}", series.name);
  const auto add = [&](const std::string& label, const ActivePhase& phase, double factor) {
    text += fmt::format("\n{:>7} {:11.6g} {:11.6g}", label, phase.start, factor * phase.seconds);
    for (const double joules : phase.joules) text += fmt::format(" {:13.6g}", factor * joules);
  };
  for (int k = 0; k < count(found.phases); ++k) add(std::to_string(k + 1), found.phases[k], 1);
  add("sum", sum_of(found), 1);
  add("mean", sum_of(found), 1.0 / count(found.phases));
  return text + "\n";
}

io::Plot power_plot(const TraceEnergy& found, double interval) {
  io::Plot plot{"Power, and its active phases", "seconds", "W", {}};
  const int parts = count(found.components) - 1;
  for (int k = -1; k < std::min(parts, most_plotted_parts) && (k < 0 || parts > 1); ++k) {
    const auto& [name, samples] = found.components[k < 0 ? parts : k];
    io::Curve& curve = plot.curves.emplace_back(io::Curve{name, {}, io::Curve::Style::line});
    const int stride = detail::divide_up(count(samples), most_plotted_points);
    for (int first = 0; first < count(samples); first += stride) {
      const int number = std::min(stride, count(samples) - first);
      double mean = 0;
      for (int at = first; at < first + number; ++at) mean += samples[at].watts / number;
      curve.points.emplace_back(samples[first].seconds, mean);
    }
  }
  for (const ActivePhase& phase : found.phases) {
    plot.shaded.emplace_back(std::max(0.0, phase.start - interval / 2),
                             phase.start + phase.seconds - interval / 2);
  }
  return plot;
}

void add_to_report(const TraceEnergy& found, io::Report& report) {
  const ActivePhase sum = sum_of(found);
  report.figures = {{"executions", count(found.phases)},
                    {"threshold", found.threshold},
                    {"active_seconds", sum.seconds}};
  for (int k = 0; k < count(sum.joules); ++k) {
    const std::string& name = found.components[k].name;
    report.groups["active_joules"][name] = sum.joules[k];
    report.groups["joules_per_execution"][name] = sum.joules[k] / count(found.phases);
  }
  for (const ActivePhase& phase : found.phases) {
    report.tables["active_phases"].push_back(
        {{"start", phase.start}, {"seconds", phase.seconds}, {"joules", phase.joules.back()}});
  }
}

}  // namespace

Exit energy(const EnergyArguments& arguments, Run& run) {
  run.protect({arguments.plot}, {arguments.trace});
  if (!run.world.is_root()) return Exit::done;

  const io::TraceFile file =
      io::parse_power_trace(io::read_text(arguments.trace, io::max_trace_bytes));
  if (!file.ignored.empty())
    run.tell(fmt::format("these columns hold no power, or one that is counted already: {}",
                         file.ignored));
  run.phases.enter("analyse");
  const TraceEnergy found = detail::analyse_trace(file.trace, arguments.options);
  if (found.cut_off) run.tell("the trace begins or ends within a phase, which may be incomplete");
  run.caller.print(energy_table(found));
  add_to_report(found, run.report);
  if (!arguments.plot.empty())
    io::write_text(arguments.plot, io::to_svg({power_plot(found, arguments.options.interval)}));
  return Exit::done;
}

}  // namespace kokkr::driver
