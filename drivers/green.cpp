// kokkr green: Green functions and densities of states.
#include <algorithm>
#include <numeric>

#include <kokkr/base/require.hpp>
#include <kokkr/io/green_input.hpp>
#include <kokkr/io/green_output.hpp>
#include <kokkr/io/hdf5_system.hpp>
#include <kokkr/io/input.hpp>
#include <kokkr/kkr/green.hpp>
#include <kokkr/kkr/stated_system.hpp>

#include "commands.hpp"
#include "progress.hpp"

namespace kokkr::driver {
namespace {

detail::GreenResult solve_with_progress(const detail::GreenProblem& problem, Run& run) {
  ProgressDisplay display;
  return detail::solve_green(problem, *detail::default_machine(), run.phases,
                             [&](double done) { display.show(done); });
}

void save_system(const GreenArguments& arguments, detail::GreenProblem problem,
                 const io::Provenance& provenance) {
  const int energies = detail::count(problem.energies);
  detail::require(arguments.energy >= 0 && arguments.energy < energies,
                  "--save-energy is {}; the input has energies 0 to {}", arguments.energy,
                  energies - 1);
  problem.energies = {problem.energies[arguments.energy]};
  if (const std::optional<int> site = arguments.site) {
    detail::require(*site >= 0 && *site < problem.structure.sites(),
                    "--save-site is {}; the structure has sites 0 to {}", *site,
                    problem.structure.sites() - 1);
    problem.sources = {*site};
  }
  const detail::StatedSystem stated = detail::state_system(problem, *detail::default_machine());
  io::write_hdf5(arguments.system, provenance, [&](const io::Hdf5Writer& file) {
    const std::size_t size = problem.block_size();
    io::write_system(file, stated.system);
    file.dataset("/C", {problem.sources.size(), size, size}, stated.constants);
    file.dataset("/energies", {1}, problem.energies);
    file.dataset("/sites", {problem.sources.size()}, problem.sources);
  });
}

Exit summarise(const detail::GreenResult& result, Run& run) {
  const auto converged = std::count(result.status.begin(), result.status.end(), Outcome::converged);
  const auto failed = static_cast<std::ptrdiff_t>(result.status.size()) - converged;
  const double applications =
      std::accumulate(result.applications.begin(), result.applications.end(), 0.0);
  run.report.figures = {{"flops", result.flops},
                        {"applications", applications},
                        {"blocks", result.status.size()},
                        {"blocks_not_converged", failed}};
  const double seconds = run.phases.seconds().at("solve");
  fmt::print(stderr,
             "{} of {} Green blocks converged: {} applications in {:.2f} s, {:.1f} GFlop/s\n",
             converged, result.status.size(), applications, seconds, 1e-9 * result.flops / seconds);
  if (failed == 0) return Exit::done;
  run.report.message = fmt::format(
      "{} did not converge ({}); their last values and true residuals are in the output", failed,
      name(*std::max_element(result.status.begin(), result.status.end())));
  return Exit::not_converged;
}

}  // namespace

Exit green(const GreenArguments& arguments, Run& run) {
  run.check_report({arguments.input, arguments.output, arguments.plot, arguments.system});
  io::require_hdf5(arguments.output);
  io::require_hdf5(arguments.system);
  const io::TextFile file = io::read_text(arguments.input, io::max_input_bytes);
  auto [problem, inputs] = io::parse_green_input(file);
  inputs.emplace_back(arguments.input);
  run.check_report(inputs);
  run.start({arguments.output, arguments.plot, arguments.system}, inputs);

  const io::Provenance provenance{"green", file.text, run.report.build};
  if (!arguments.system.empty()) {
    run.phases.enter("output");
    save_system(arguments, problem, provenance);
  }
  const detail::GreenResult result = solve_with_progress(problem, run);

  run.phases.enter("output");
  print_result(io::dos_table(problem, result));
  if (!arguments.output.empty()) io::write_green(arguments.output, provenance, problem, result);
  if (!arguments.plot.empty())
    io::write_text(arguments.plot, io::to_svg(io::dos_plot(problem, result)));
  return summarise(result, run);
}

}  // namespace kokkr::driver
