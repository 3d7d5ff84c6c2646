// kokkr poisson: for a density in space by FFTs, and in a rectangle by Jacobi's iteration.
#include <kokkr/base/require.hpp>
#include <kokkr/fft/fft.hpp>
#include <kokkr/formats/cube.hpp>
#include <kokkr/hdf5/shared_file.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/input/input.hpp>
#include <kokkr/perf/exchange.hpp>
#include <kokkr/poisson/poisson.hpp>
#include <kokkr/results/states_output.hpp>

#include "commands.hpp"
#include "progress.hpp"

namespace kokkr::driver {
namespace {

void write_potential(const std::string& path, const io::Provenance& provenance,
                     const detail::PoissonProblem& problem, const detail::PoissonResults& results,
                     detail::Communicator& world) {
  const io::Shape shape(problem.points.begin(), problem.points.end());
  const auto declare = [&](const io::Hdf5Writer& file) {
    file.declare("/potential", shape, io::Values::Type::real);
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

Exit solve_in_space(const detail::HartreeProblem& problem, const detail::StateSetting& setting,
                    const StatesArguments& arguments, const io::Provenance& provenance, Run& run) {
  run.phases.enter("solve");
  const detail::HartreeResults results = detail::hartree_potential(problem, setting);
  run.phases.enter("output");
  run.report.figures = {
      {"charge", results.charge}, {"energy", results.energy}, {"ranks", run.world.size()}};
  if (!run.world.is_root()) return Exit::done;
  const detail::Box& box = problem.density.box;
  run.caller.print(
      fmt::format("points        {} x {} x {}\ncharge        {:.12g}\nenergy (Ry)   {:.12g}\n",
                  box.counts[0], box.counts[1], box.counts[2], results.charge, results.energy));
  if (!arguments.output.empty()) {
    io::write_hdf5(arguments.output, provenance, [&](const io::Hdf5Writer& file) {
      io::write_on_grid(file, "/potential", box, results.potential);
      file.dataset("/charge", {}, std::vector{results.charge});
      file.dataset("/energy", {}, std::vector{results.energy});
      file.outcomes("/status", {}, {Outcome::converged});
    });
  }
  if (!arguments.potential.empty())
    io::write_text(arguments.potential, io::to_cube({box, problem.density.atoms, results.potential},
                                                    "potential, in Ry"));
  return Exit::done;
}

Exit solve_in_rectangle(const detail::PoissonProblem& problem, const detail::StateSetting& setting,
                        const StatesArguments& arguments, const io::Provenance& provenance,
                        Run& run) {
  detail::Communicator& world = run.world;
  run.phases.enter("setup");
  const auto jacobi = detail::Jacobi::make(problem, setting);
  run.phases.enter("solve");
  std::optional<ProgressDisplay> display(std::in_place, run.caller);
  const detail::PoissonResults results = jacobi->solve([&](double residual) {
    if (world.is_root()) display->show(detail::share_of_digits(residual, problem.tolerance));
  });
  display.reset();

  run.phases.enter("output");
  double largest = 0;
  for (const double value : results.potential) largest = std::max(largest, std::abs(value));
  largest = world.reduce(largest, detail::Reduction::greatest);
  if (world.is_root()) {
    run.caller.print(fmt::format(
        "points        {} x {}\niterations    {}\nresidual      {:.2e}\nlargest |v|   {:.10g}\n",
        problem.points[0], problem.points[1], results.iterations, results.residual, largest));
  }
  if (!arguments.output.empty())
    write_potential(arguments.output, provenance, problem, results, world);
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

}  // namespace

Exit poisson(const StatesArguments& arguments, Run& run) {
  run.protect({arguments.output, arguments.potential}, {arguments.input});
  io::require_hdf5(arguments.output);
  const io::TextFile file = io::read_text(arguments.input, io::max_input_bytes);
  const io::PoissonInput input = io::parse_poisson_input(file);
  run.protect({arguments.output, arguments.potential}, input.files);
  for (const std::string& warning : input.warnings) run.tell("kokkr: " + warning);
  const auto* in_space = std::get_if<detail::HartreeProblem>(&input.problem);
  if (in_space != nullptr) detail::require_fft();
  detail::require(in_space != nullptr || arguments.potential.empty(),
                  "--potential needs poisson.density in {}", arguments.input);
  const auto* in_plane = std::get_if<detail::PoissonProblem>(&input.problem);
  const double points = in_space != nullptr ? in_space->density.box.size()
                                            : 1.0 * in_plane->points[0] * in_plane->points[1];
  if (run.world.is_root()) {
    io::require_disk(arguments.output, sizeof(double) * points);
    io::require_disk(arguments.potential, io::cube_value_bytes * points);
  }
  run.agree_on_input(input.fingerprint);
  run.start_on_all_ranks();
  if (arguments.gpu_aware_mpi) run.require_gpu_aware_mpi();

  const detail::StateSetting setting{
      run.world, {}, detail::find_placement(run.world).sharers, arguments.gpu_aware_mpi};
  const io::Provenance provenance{"poisson", file.text, run.report.build};
  if (in_space != nullptr) return solve_in_space(*in_space, setting, arguments, provenance, run);
  return solve_in_rectangle(*in_plane, setting, arguments, provenance, run);
}

}  // namespace kokkr::driver
