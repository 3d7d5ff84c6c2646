// kokkr poisson: Poisson's equation in a rectangle, by Jacobi's iteration.
#include <kokkr/io/input.hpp>
#include <kokkr/io/poisson_input.hpp>
#include <kokkr/io/shared_hdf5.hpp>
#include <kokkr/perf/exchange.hpp>
#include <kokkr/poisson/jacobi.hpp>

#include "commands.hpp"
#include "progress.hpp"

namespace kokkr::driver {
namespace {

void write_potential(const std::string& path, const io::Provenance& provenance,
                     const detail::PoissonProblem& problem, const detail::PoissonResults& results,
                     detail::Communicator& world) {
  const io::Shape shape(problem.points.begin(), problem.points.end());
  const auto declare = [&](const io::Hdf5Writer& file) {
    file.declare<double>("/potential", shape);
    file.dataset("/grid/origin", {2}, std::vector(problem.origin.begin(), problem.origin.end()));
    file.dataset("/grid/spacing", {2}, std::vector(problem.spacing.begin(), problem.spacing.end()));
    file.dataset("/residual", {}, std::vector{results.residual});
    file.outcomes("/status", {}, {results.outcome});
  };
  io::write_shared_hdf5(world, path, provenance, declare, [&](const io::SharedFile& file) {
    file.write("/potential", {static_cast<std::size_t>(results.first_row)},
               {results.potential.size() / shape[1]}, results.potential);
  });
}

}  // namespace

Exit poisson(const GridArguments& arguments, Run& run) {
  run.check_report({arguments.input, arguments.output});
  io::require_hdf5(arguments.output);
  const io::TextFile file = io::read_text(arguments.input, io::max_input_bytes);
  io::PoissonInput input = io::parse_poisson_input(file);
  input.files.emplace_back(arguments.input);
  run.check_report(input.files);
  detail::Communicator& world = run.world;
  world.together([] {});
  run.start_on_all_ranks({arguments.output}, input.files);
  if (arguments.gpu_aware_mpi) run.require_gpu_aware_mpi();

  run.phases.enter("setup");
  const detail::PoissonProblem& problem = input.problem;
  detail::Jacobi jacobi(
      problem, {world, {}, detail::find_placement(world).sharers, arguments.gpu_aware_mpi});
  run.phases.enter("solve");
  std::optional<ProgressDisplay> display(std::in_place);
  const detail::PoissonResults results = jacobi.solve([&](double residual) {
    const double share = std::log(residual) / std::log(problem.tolerance);
    if (world.is_root() && share > 0) display->show(std::min(share, 0.99));
  });
  display.reset();

  run.phases.enter("output");
  double largest = 0;
  for (const double value : results.potential) largest = std::max(largest, std::abs(value));
  largest = world.reduce(largest, detail::Reduction::greatest);
  if (world.is_root()) {
    print_result(fmt::format(
        "points        {} x {}\niterations    {}\nresidual      {:.2e}\nlargest |v|   {:.10g}\n",
        problem.points[0], problem.points[1], results.iterations, results.residual, largest));
  }
  if (!arguments.output.empty())
    write_potential(arguments.output, {"poisson", file.text, run.report.build}, problem, results,
                    world);
  run.report.figures = {
      {"iterations", results.iterations},
      {"residual", results.residual},
      {"flops", perf::jacobi_exchange(
                    {1.0 * problem.points[0], 1.0 * problem.points[1], 1, 1.0 * results.iterations})
                    .flops},
      {"ranks", world.size()}};
  if (results.outcome == Outcome::converged) return Exit::done;
  run.report.message = fmt::format(
      "the potential did not converge ({}); its last values and true residual are in the output",
      name(results.outcome));
  return Exit::not_converged;
}

}  // namespace kokkr::driver
