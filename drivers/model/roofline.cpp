// kokkr model roofline: the kernels under the machine's roofs.
#include <fmt/format.h>

#include <kokkr/perf/prediction.hpp>
#include <kokkr/results/plot.hpp>

#include "kernels.hpp"
#include "model.hpp"

namespace kokkr::driver {
namespace {

io::Plot roofline_plot(const std::string& name, const detail::Processor& processor,
                       const std::vector<KernelRate>& kernels) {
  io::Plot plot{fmt::format("{}: balance {:.1f} flop/byte", name, detail::balance(processor)),
                "flop per byte",
                "GFlop/s",
                {{"roofs", {}, io::Curve::Style::line}},
                true,
                true};
  const double ridge = processor.peak_flops / processor.bandwidth;
  double least = std::min(1.0, ridge / 2);
  for (const KernelRate& kernel : kernels) {
    least = std::min(least, kernel.intensity);
    auto curve = std::find_if(plot.curves.begin(), plot.curves.end(),
                              [&](const io::Curve& other) { return other.label == kernel.name; });
    if (curve == plot.curves.end())
      curve = plot.curves.insert(curve, {kernel.name, {}, io::Curve::Style::marks});
    curve->points.emplace_back(kernel.intensity, 1e-9 * kernel.flops);
  }
  for (const double intensity : {least, ridge, std::max(100.0, 2 * ridge)})
    plot.curves[0].points.emplace_back(intensity,
                                       1e-9 * detail::attainable_flops(processor, intensity));
  return plot;
}

}  // namespace

Exit roofline(const RooflineArguments& arguments, Run& run) {
  run.protect({arguments.plot}, {arguments.machine});
  if (!run.world.is_root()) return Exit::done;

  std::string name;
  detail::Processor processor;
  std::vector<KernelRate> kernels;
  if (arguments.machine.empty()) {
    run.start();
    run.phases.enter("measure");
    const std::map<std::string, std::string> facts(run.report.build.begin(),
                                                   run.report.build.end());
    name = facts.count("gpu") > 0 ? facts.at("gpu") : facts.at("host_threads") + "-thread CPU";
    const Roofs roofs = measure_roofs(Where::solver);
    processor = {roofs.flops, roofs.bandwidth, roofs.flops, roofs.bandwidth, 0};
    kernels = measure_kernels(arguments.block_size);
  } else {
    const detail::MachineModel machine = load_machine(arguments.machine);
    name = machine.name;
    processor = machine.solver();
  }

  const double intensity = detail::paper_intensity(arguments.block_size);
  const double attainable = detail::attainable_flops(processor, intensity);
  run.report.figures = {{"peak_flops", processor.peak_flops},
                        {"bandwidth", processor.bandwidth},
                        {"balance", detail::balance(processor)},
                        {"attainable_flops_per_second", attainable}};
  std::string table = fmt::format(
      "# {}\n# roofs of {:.1f} GFlop/s and {:.1f} GB/s; balance {:.1f} flop/byte\n"
      "# without reuse, at {:g} flop/byte, {:.0f} GFlop/s are attainable\n",
      name, 1e-9 * processor.peak_flops, 1e-9 * processor.bandwidth, detail::balance(processor),
      intensity, 1e-9 * attainable);
  if (!kernels.empty()) table += "# kernel  sources  flop/byte    GFlop/s  of the roof\n";
  for (const KernelRate& kernel : kernels) {
    if (std::isnan(kernel.flops)) {
      table += fmt::format("{:10}{:7}  not measured: a column halted early\n", kernel.name,
                           kernel.sources);
      continue;
    }
    const double share = kernel.flops / detail::attainable_flops(processor, kernel.intensity);
    table += fmt::format("{:10}{:7}{:11.2f}{:11.1f}{:13.2f}\n", kernel.name, kernel.sources,
                         kernel.intensity, 1e-9 * kernel.flops, share);
    run.report.tables[kernel.name].push_back({{"sources", kernel.sources},
                                              {"intensity", kernel.intensity},
                                              {"flops_per_second", kernel.flops}});
  }
  run.caller.print(table);
  if (!arguments.plot.empty())
    io::write_text(arguments.plot, io::to_svg({roofline_plot(name, processor, kernels)}));
  return Exit::done;
}

}  // namespace kokkr::driver
