// kokkr propagate: the dipole of the lowest states after a kick, and their spectrum.
#include <fmt/format.h>

#include <kokkr/grid/grid_operator.hpp>
#include <kokkr/io/states_output.hpp>
#include <kokkr/propagation/propagator.hpp>

#include "grid_run.hpp"
#include "progress.hpp"

namespace kokkr::driver {
namespace {

/// Of the norm. Beyond it the time step is too long for the result to mean much.
constexpr double largest_drift = 1e-3;

/// Runs `work` on a complex space for the propagation, with its Hamiltonian.
template <class Work>
auto in_complex_space(const GridRun& grid, int states, const Work& work) {
  const auto space = detail::make_state_space(
      grid.domain().points(), 2, detail::propagation_demand(states, grid.propagation()),
      grid.setting());
  return work(*space, detail::grid_operator(grid.problem().grid, grid.domain(), {0, 0, 0},
                                            space->layout(), grid.setting()));
}

}  // namespace

Exit propagate(const GridArguments& arguments, Run& run) {
  GridRun grid(arguments, true, run);
  const detail::Propagation& propagation = grid.propagation();
  run.phases.enter("setup");
  in_complex_space(grid, 1, [&](detail::StateSpace& space, const detail::StateOperator& h) {
    detail::require_stable(space, h, propagation);
  });
  std::vector<std::vector<detail::Scalar>> start;
  grid.find_states([&](std::vector<detail::Scalar> state) { start.push_back(std::move(state)); });

  run.phases.enter("propagate");
  const detail::Trajectory trajectory = in_complex_space(
      grid, grid.problem().count, [&](detail::StateSpace& space, const detail::StateOperator& h) {
        ProgressDisplay display;
        return detail::propagate(space, h, grid.domain(), start, grid.problem().occupation,
                                 propagation, [&](double done) {
                                   if (run.world.is_root()) display.show(done);
                                 });
      });

  run.phases.enter("output");
  if (run.world.is_root()) {
    print_result(io::dipole_table(trajectory));
    grid.write([&](const io::Hdf5Writer& file) { io::write_trajectory(file, trajectory); });
    if (!arguments.plot.empty())
      io::write_text(arguments.plot, io::to_svg(io::trajectory_plots(trajectory)));
  }
  const double drift = std::abs(trajectory.norms.back() - 1);
  run.report.figures = {{"steps", detail::count(trajectory.times) - 1},
                        {"applications", grid.results().applications + trajectory.applications},
                        {"streamed", trajectory.streamed || grid.results().streamed ? 1 : 0},
                        {"norm_drift", drift},
                        {"energy_drift", trajectory.energies[1] - trajectory.energies[0]}};
  const Exit exit = grid.judge();
  run.tell(fmt::format("{} steps in {:.2f} s; the norm moved by {:.1e}",
                       trajectory.times.size() - 1, run.phases.seconds()["propagate"], drift));
  if (drift <= largest_drift) return exit;
  run.report.message = fmt::format("the norm has moved by {:.1e}; take a shorter time_step", drift);
  return Exit::not_converged;
}

}  // namespace kokkr::driver
