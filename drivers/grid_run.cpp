#include "grid_run.hpp"

#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/eigen/lowest.hpp>
#include <kokkr/grid/grid_operator.hpp>
#include <kokkr/grid/stencil_plan.hpp>
#include <kokkr/io/cube.hpp>
#include <kokkr/io/input.hpp>
#include <kokkr/io/states_output.hpp>

#include "progress.hpp"

namespace kokkr::driver {

using detail::count;
using detail::Scalar;

GridRun::GridRun(const GridArguments& arguments, bool propagates, Run& run)
    : arguments_(arguments),
      run_(run),
      input_(read(propagates)),
      domain_(problem().grid, run.world),
      setting_{run.world, arguments.memory, 1, arguments.gpu_aware_mpi},
      density_(domain_.points().size()) {
  detail::require(problem().count <= domain_.all_points(),
                  "{}: {} states are wanted, but the domain has only {} points", arguments.input,
                  problem().count, domain_.all_points());
  const int orbitals = count(problem().k_points) * problem().count;
  if (problem().keep_orbitals || !arguments.orbitals.empty())
    detail::require_memory(32.0 * orbitals * domain_.box().size(), detail::free_host_bytes(),
                           "the orbitals");
  Run::Paths outputs{arguments.output, arguments.plot, arguments.density};
  for (int entry = 0; entry < orbitals && !arguments.orbitals.empty(); ++entry)
    outputs.insert(outputs.end(), {orbital_path(entry, 0), orbital_path(entry, 1)});
  run.world.together([] {});  // bad input ends all ranks before any starts its GPU
  run.start_on_all_ranks(outputs, input_.files);
  setting_.sharers = detail::find_placement(run.world).sharers;
  if (arguments.gpu_aware_mpi) run.require_gpu_aware_mpi();
  results_.points = domain_.all_points();
}

io::StatesInput GridRun::read(bool propagates) {
  run_.check_report({arguments_.input, arguments_.output, arguments_.plot, arguments_.density});
  io::require_hdf5(arguments_.output);
  file_ = io::read_text(arguments_.input, io::max_input_bytes);
  io::StatesInput input = io::parse_states_input(file_, propagates);
  input.files.emplace_back(arguments_.input);
  run_.check_report(input.files);
  for (const std::string& warning : input.warnings) run_.tell("kokkr: " + warning);
  return input;
}

void GridRun::find_states(const Take& take) {
  ProgressDisplay display;
  const std::vector<detail::Vector3>& k_points = problem().k_points;
  for (int k = 0; k < count(k_points); ++k) {
    const auto progress = [&](double residual) {
      const double share =
          std::clamp(std::log(residual) / std::log(problem().tolerance), 0.0, 0.99);
      if (run_.world.is_root() && share > 0) display.show((k + share) / count(k_points));
    };
    solve_at(k_points[k], progress, take);
  }
  for (const Scalar value : domain_.gather(density_.data(), run_.world))
    results_.density.push_back(value.real());
}

void GridRun::solve_at(const detail::Vector3& k, const std::function<void(double)>& progress,
                       const Take& take) {
  run_.phases.enter("setup");
  const auto space =
      detail::make_state_space(domain_.points(), is_gamma(k) ? 1 : 2,
                               detail::eigen_demand(problem().count, problem().method), setting_);
  const detail::StateLayout layout = space->layout();
  const detail::StateOperator h =
      detail::grid_operator(problem().grid, domain_, k, layout, setting_);
  run_.phases.enter("states");
  const detail::Lowest lowest = detail::find_lowest(
      *space, h, problem().count,
      {problem().method, problem().tolerance, problem().max_iterations, progress});
  const EigenReport& report = lowest.report;
  results_.eigenvalues.insert(results_.eigenvalues.end(), report.values.begin(),
                              report.values.end());
  results_.residuals.insert(results_.residuals.end(), report.residuals.begin(),
                            report.residuals.end());
  results_.status.push_back(report.outcome);
  results_.iterations += report.iterations;
  results_.applications += report.applications;
  results_.streamed = results_.streamed || space->streams();

  run_.phases.enter("output");
  space->for_each({{lowest.states, detail::StateSpace::Use::read}}, [&](int batch, const auto& at) {
    const std::vector<Scalar> values = space->to_host(at[0]);
    for (int state = 0; state < std::min(layout.width, problem().count - batch * layout.width);
         ++state) {
      const Scalar* first = values.data() + std::ptrdiff_t{state} * layout.points;
      keep(first);
      if (take) take({first, first + layout.points});
    }
  });
}

void GridRun::keep(const Scalar* state) {
  const double volume = domain_.box().point_volume();
  for (int point = 0; point < count(density_); ++point)
    density_[point] +=
        problem().occupation / count(problem().k_points) * std::norm(state[point]) / volume;
  if (!problem().keep_orbitals && arguments_.orbitals.empty()) return;
  for (const Scalar value : domain_.gather(state, run_.world))
    results_.orbitals.push_back(value / std::sqrt(volume));
}

// Empty for the imaginary part of a real one.
std::string GridRun::orbital_path(int entry, int part) const {
  const int k = entry / problem().count;
  const bool real = is_gamma(problem().k_points[k]);
  if (real && part == 1) return {};
  const std::string of_k = count(problem().k_points) > 1 ? fmt::format("-k{}", k) : "";
  const char* parts[] = {real ? "" : "-re", "-im"};
  return fmt::format("{}{}-{}{}.cube", arguments_.orbitals, of_k, entry % problem().count,
                     parts[part]);
}

void GridRun::write(const std::function<void(const io::Hdf5Writer&)>& add) const {
  if (!arguments_.output.empty()) {
    io::write_hdf5(arguments_.output, {run_.report.command, file_.text, run_.report.build},
                   [&](const io::Hdf5Writer& file) {
                     io::write_states(file, problem(), results_);
                     add(file);
                   });
  }
  detail::Field field{domain_.box(), problem().grid.potential.atoms, results_.density};
  if (!arguments_.density.empty())
    io::write_text(arguments_.density, io::to_cube(field, "density, per Bohr^3"));
  for (int entry = 0; entry < count(results_.eigenvalues) && !arguments_.orbitals.empty();
       ++entry) {
    const Scalar* first = &results_.orbitals[entry * field.values.size()];
    for (int part = 0; part < 2 && !orbital_path(entry, part).empty(); ++part) {
      std::transform(first, first + field.values.size(), field.values.begin(),
                     [&](Scalar value) { return part == 0 ? value.real() : value.imag(); });
      io::write_text(
          orbital_path(entry, part),
          io::to_cube(field, fmt::format("orbital at {:.8f} Ry", results_.eigenvalues[entry])));
    }
  }
}

Exit GridRun::judge() const {
  const double worst = *std::max_element(results_.residuals.begin(), results_.residuals.end());
  run_.report.figures.insert({{"points", results_.points},
                              {"iterations", results_.iterations},
                              {"applications", results_.applications},
                              {"residual", worst},
                              {"streamed", results_.streamed ? 1 : 0},
                              {"ranks", run_.world.size()}});
  run_.tell(fmt::format("{} states on {} points: {} iterations in {:.2f} s, residuals up to {:.1e}",
                        results_.eigenvalues.size(), results_.points, results_.iterations,
                        run_.phases.seconds()["states"], worst));
  if (results_.worst() == Outcome::converged) return Exit::done;
  run_.report.message = fmt::format(
      "the states did not converge ({}); their last values and true residuals are in the output",
      name(results_.worst()));
  return Exit::not_converged;
}

}  // namespace kokkr::driver
