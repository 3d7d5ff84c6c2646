// kokkr propagate: the dipole of the lowest states after a kick, and their spectrum.
#include <fmt/format.h>

#include <kokkr/propagation/propagator.hpp>
#include <kokkr/results/states_output.hpp>

#include "progress.hpp"
#include "states_run.hpp"

namespace kokkr::driver {
namespace {

/// Of the norm. Beyond it the time step is too long for the result to mean much.
constexpr double largest_drift = 1e-3;

/// Empty if the spectrum has the strength of its electrons. Projectors change the sum rule itself.
std::string why_sum_rule_fails(const detail::StatesProblem& problem, double strength) {
  const double electrons = problem.count * problem.occupation;
  if (std::abs(strength / electrons - 1) <= (problem.hamiltonian.projectors.empty() ? 0.05 : 0.3))
    return "";
  return fmt::format(
      "the spectrum has a strength of {:.3g}, where the sum rule asks for {:g}. Its lines must lie "
      "below pi / (2 time_step), and the run needs enough steps to show them{}",
      strength, electrons,
      problem.hamiltonian.periodic
          ? ". In a periodic box, the states must also fade on some plane across the kick"
          : "");
}

}  // namespace

Exit propagate(const StatesArguments& arguments, Run& run) {
  StatesRun lowest(arguments, true, run);
  const detail::Propagation& propagation = lowest.propagation();
  const auto complex_space = [&](int states) {
    return lowest.set_up({0, 0, 0}, 2, detail::propagation_demand(states, propagation));
  };
  run.phases.enter("setup");
  {
    const StatesRun::Setup probe = complex_space(1);
    detail::require_stable(*probe.space, probe.hamiltonian->as_operator(), propagation);
  }
  std::vector<std::vector<detail::Scalar>> start;
  lowest.find_states([&](std::vector<detail::Scalar> state) { start.push_back(std::move(state)); });

  run.phases.enter("propagate");
  const StatesRun::Setup setup = complex_space(lowest.problem().count);
  if (const detail::HamiltonianProblem& problem = lowest.problem().hamiltonian; problem.periodic)
    setup.hamiltonian->cut_box_at(
        detail::thinnest_planes(problem.potential.box, lowest.results().density));
  std::optional<ProgressDisplay> display(std::in_place, run.caller);
  const detail::Trajectory trajectory =
      detail::propagate(*setup.space, *setup.hamiltonian, start, lowest.problem().occupation,
                        propagation, [&](double done) {
                          if (run.world.is_root()) display->show(done);
                        });
  display.reset();

  run.phases.enter("output");
  if (run.world.is_root()) {
    run.caller.print(io::dipole_table(trajectory));
    lowest.write([&](const io::Hdf5Writer& file) { io::write_trajectory(file, trajectory); });
    if (!arguments.plot.empty())
      io::write_text(arguments.plot, io::to_svg(io::trajectory_plots(trajectory)));
  }
  const double drift = std::abs(trajectory.norms.back() - 1);
  run.report.figures = {{"steps", detail::count(trajectory.times) - 1},
                        {"applications", lowest.results().applications + trajectory.applications},
                        {"streamed", trajectory.streamed || lowest.results().streamed ? 1 : 0},
                        {"norm_drift", drift},
                        {"energy_drift", trajectory.energies[1] - trajectory.energies[0]}};
  const Exit exit = lowest.judge();
  run.tell(fmt::format("{} steps in {:.2f} s; the norm moved by {:.1e}",
                       trajectory.times.size() - 1, run.phases.seconds()["propagate"], drift));
  if (trajectory.strength) run.report.figures["strength"] = *trajectory.strength;
  if (!(drift <= largest_drift)) {
    run.report.message =
        fmt::format("the norm has moved by {:.1e}; take a shorter time_step", drift);
  } else if (exit == Exit::done && trajectory.strength) {
    run.report.message = why_sum_rule_fails(lowest.problem(), *trajectory.strength);
  }
  return run.report.message.empty() ? Exit::done : Exit::not_converged;
}

}  // namespace kokkr::driver
