// kokkr solve: a user's own linear system.
#include <algorithm>
#include <cmath>

#include <kokkr/base/require.hpp>
#include <kokkr/block/scalar_matrix.hpp>
#include <kokkr/device/host_solver.hpp>
#include <kokkr/io/problem.hpp>
#include <kokkr/krylov/dense_check.hpp>
#include <kokkr/results/solve_output.hpp>

#include "commands.hpp"
#include "progress.hpp"

namespace kokkr::driver {
namespace {

using detail::HostSystem;

constexpr int max_printed_failures = 20;

SolveOptions options_for(const SolveArguments& arguments, const io::Problem& problem) {
  SolveOptions options;
  options.method = arguments.method;
  // The solver's own probe sees only the largest entries.
  if (options.method == Method::automatic && !detail::is_symmetric(problem.system.a))
    options.method = Method::tfqmr;
  if (problem.tolerance > 0) options.tolerance = std::min(options.tolerance, *problem.tolerance);
  options.tolerance = arguments.tolerance.value_or(options.tolerance);
  options.max_iterations = arguments.max_iterations;
  options.use_guess = !problem.system.x.values.empty();
  return options;
}

std::string describe(const io::Problem& problem, const SolveOptions& options) {
  const HostSystem& system = problem.system;
  return fmt::format(
      "A             order {}; {} blocks of {}\nB             {}\nX             {} blocks of {} x "
      "{}, from {}\ntolerance     {}\n",
      system.order, system.a.pattern.blocks(), system.a.rows,
      problem.made_up_rhs ? "b = A times ones, since there is no --rhs"
                          : fmt::format("{} columns", system.right_hand_sides),
      system.x.pattern.blocks(), system.x.rows, system.x.columns,
      options.use_guess ? "a guess" : "zero", options.tolerance);
}

/// Appends a line to `history`, if there is one, whenever the host looks.
SolveReport solve_with_progress(HostSystem& system, SolveOptions options, std::string* history,
                                Run& run) {
  run.phases.enter("plan");
  detail::HostSolver solver({system.a.pattern, system.b.shape(), system.x.shape()});
  system.x.values.resize(system.x.index(system.x.pattern.blocks()));

  run.phases.enter("solve");
  ProgressDisplay display(run.caller);
  int batch = 0;
  int iterations = 0;
  options.progress = [&](const Progress& now) {
    if (run.caller.wants_stop()) throw ResourceError("stopped early");
    if (now.iterations < std::exchange(iterations, now.iterations)) ++batch;
    const double share = std::max(now.iterations / (options.max_iterations + 1.0),
                                  detail::share_of_digits(now.estimate, options.tolerance));
    display.show((batch + share) / solver.batches());
    if (history == nullptr) return;
    *history += fmt::format("{},{:.6e},{}\n", now.iterations, now.estimate,
                            now.residual ? fmt::format("{:.6e}", *now.residual) : "");
  };
  return solver.solve({system.a.values.data(), system.b.values.data(), system.x.values.data()},
                      options);
}

io::ColumnResults results_of(const SolveReport& report, int columns) {
  io::ColumnResults results;
  for (int c = 0; c < columns; ++c) {
    results.status.push_back(report.columns[c].outcome);
    results.residual.push_back(report.columns[c].residual);
    results.iterations.push_back(report.columns[c].iterations);
  }
  return results;
}

Exit summarise(const SolveReport& report, const io::ColumnResults& results, Run& run) {
  const ColumnReport worst = report.worst();
  const int columns = detail::count(results.status);
  const auto failed =
      columns - std::count(results.status.begin(), results.status.end(), Outcome::converged);
  const int applications =
      *std::max_element(report.applications.begin(), report.applications.end());
  const double seconds = run.phases.seconds().at("solve");
  run.report.figures = {{"flops", report.flops},
                        {"applications", applications},
                        {"iterations", worst.iterations},
                        {"residual", worst.residual},
                        {"columns", columns},
                        {"columns_not_converged", failed}};
  run.caller.print(fmt::format(
      "method        {}\niterations    {}\napplications  {}\ntrue residual {:.3e}\ntime          "
      "{:.3f} s, {:.2f} GFlop/s\nconverged     {} of {} columns\n",
      name(report.method), worst.iterations, applications, worst.residual, seconds,
      1e-9 * report.flops / seconds, columns - failed, columns));
  if (failed == 0) return Exit::done;
  run.caller.print(io::column_table(results, true, max_printed_failures));
  run.report.message =
      fmt::format("{} of {} columns did not converge ({}); X holds the best that was found", failed,
                  columns, name(worst.outcome));
  return Exit::not_converged;
}

/// Says whether each converged column is as close to the dense solution as its residual implies.
bool agrees_with_dense(const HostSystem& system, const io::ColumnResults& results, Run& run) {
  run.phases.enter("check");
  const std::vector<detail::DenseVerdict> verdicts = detail::check_densely(system);
  detail::DenseVerdict worst;
  bool agrees = true;
  for (int c = 0; c < system.right_hand_sides; ++c) {
    worst = {std::fmax(worst.difference, verdicts[c].difference),
             std::max(worst.condition, verdicts[c].condition)};
    if (results.status[c] != Outcome::converged ||
        verdicts[c].explained_by(results.residual[c], system.order))
      continue;
    run.report.message = fmt::format(
        "column {} differs from the dense solution by more than its residual allows", c + 1);
    agrees = false;
  }
  if (std::isinf(worst.condition)) {
    run.caller.print(
        "dense check   A is singular on a zone, so there is nothing to compare with\n");
    return agrees;
  }
  run.report.figures.insert(
      {{"dense_difference", worst.difference}, {"condition", worst.condition}});
  run.caller.print(fmt::format("dense check   relative difference {:.3e}; condition about {:.1e}\n",
                               worst.difference, worst.condition));
  return agrees;
}

}  // namespace

Exit solve(const SolveArguments& arguments, Run& run) {
  if (!run.world.is_root()) return Exit::done;
  run.protect({arguments.output, arguments.history},
              {arguments.problem, arguments.rhs, arguments.guess});
  if (!io::names_matrix_market(arguments.output)) io::require_hdf5(arguments.output);

  detail::require(arguments.tolerance.value_or(0.5) > 0 && arguments.tolerance.value_or(0.5) < 1,
                  "--tolerance is {}; it must be between 0 and 1", arguments.tolerance.value_or(0));
  io::Problem problem = arguments.assemble
                            ? arguments.assemble()
                            : io::read_problem({arguments.problem, arguments.rhs, arguments.guess,
                                                arguments.block_size});
  HostSystem& system = problem.system;
  if (arguments.check) detail::require_checkable(system);
  const double value_bytes =
      io::names_matrix_market(arguments.output) ? 40 : sizeof(detail::Scalar);
  io::require_disk(arguments.output,
                   value_bytes * static_cast<double>(system.x.index(system.x.pattern.blocks())));
  run.start();

  const SolveOptions options = options_for(arguments, problem);
  const std::string description = describe(problem, options);
  run.caller.print(description);
  std::string history = "iteration,estimate,true_residual\n";
  const SolveReport report =
      solve_with_progress(system, options, arguments.history.empty() ? nullptr : &history, run);

  run.phases.enter("output");
  const io::ColumnResults results = results_of(report, system.right_hand_sides);
  const Exit exit = summarise(report, results, run);
  if (!arguments.output.empty()) {
    const std::string input =
        fmt::format("problem       {:?}\nrhs           {:?}\nguess         {:?}\n{}",
                    arguments.problem, arguments.rhs, arguments.guess, description);
    io::write_solution(arguments.output, {"solve", input, run.report.build}, system, results);
  }
  if (!arguments.history.empty()) io::write_text(arguments.history, history);
  return !arguments.check || agrees_with_dense(system, results, run) ? exit : Exit::not_converged;
}

}  // namespace kokkr::driver
