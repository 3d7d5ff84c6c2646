#include "states_run.hpp"

#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/eigen/resolution.hpp>
#include <kokkr/fft/fft.hpp>
#include <kokkr/formats/cube.hpp>
#include <kokkr/input/input.hpp>
#include <kokkr/results/states_output.hpp>

#include "progress.hpp"

namespace kokkr::driver {

using detail::count;
using detail::Scalar;

constexpr double largest_resolution_error = 0.02;

StatesRun::StatesRun(const StatesArguments& arguments, bool propagates, Run& run)
    : arguments_(arguments),
      run_(run),
      input_(read(propagates)),
      pools_(choose_pools()),
      split_(pools_ > 1 ? run.world.split(own_pool()) : nullptr),
      pool_(split_ ? *split_ : run.world),
      setting_{pool_, arguments.memory, 1, arguments.gpu_aware_mpi} {
  if (problem().hamiltonian.kind == detail::HamiltonianProblem::Kind::plane_waves)
    detail::require_fft();
  checked_basis(problem().k_points[own_pool()]);
  const int orbitals = count(problem().k_points) * problem().count;
  if (needs_orbitals()) {
    detail::require_host_memory(detail::StatesCollector::orbital_bytes * orbitals *
                                    problem().hamiltonian.potential.box.size(),
                                "the orbitals");
  }
  Run::Paths outputs{arguments.output, arguments.plot, arguments.density};
  for (int entry = 0; entry < orbitals && !arguments.orbitals.empty(); ++entry)
    outputs.insert(outputs.end(), {orbital_path(entry, 0), orbital_path(entry, 1)});
  run.protect(outputs, input_.files);
  if (run.world.is_root()) {
    const double points = problem().hamiltonian.potential.box.size();
    io::require_disk(arguments.output,
                     points * (16 + (problem().keep_orbitals ? 16.0 * orbitals : 0)));
    io::require_disk(arguments.density, points * io::cube_value_bytes);
    if (!arguments.orbitals.empty())
      io::require_disk(orbital_path(0, 0), points * orbitals * io::cube_value_bytes);
  }
  run.agree_on_input(input_.fingerprint);
  run.start_on_all_ranks();
  setting_.sharers = detail::find_placement(run.world).sharers;
  if (arguments.gpu_aware_mpi) run.require_gpu_aware_mpi();
}

io::StatesInput StatesRun::read(bool propagates) {
  run_.protect({arguments_.output, arguments_.plot, arguments_.density}, {arguments_.input});
  io::require_hdf5(arguments_.output);
  file_ = io::read_text(arguments_.input, io::max_input_bytes);
  io::StatesInput input = io::parse_states_input(file_, propagates);
  run_.protect({}, input.files);
  for (const std::string& warning : input.warnings) run_.tell("kokkr: " + warning);
  return input;
}

// A grid divides well over any ranks. The other bases scale better by k-points.
int StatesRun::choose_pools() const {
  const int ranks = run_.world.size();
  int pools = std::min(ranks, count(problem().k_points));
  if (arguments_.pools > 0) return std::min(pools, arguments_.pools);
  while (ranks % pools != 0) --pools;
  return problem().hamiltonian.kind == detail::HamiltonianProblem::Kind::grid ? 1 : pools;
}

std::unique_ptr<detail::Basis> StatesRun::checked_basis(const Vector3& k) const {
  std::unique_ptr<detail::Basis> basis = detail::make_basis(problem().hamiltonian, k, pool_);
  const bool grid = problem().hamiltonian.kind == detail::HamiltonianProblem::Kind::grid;
  detail::require(problem().count <= basis->size(),
                  "{}: {} states are wanted, but the basis has only {} {}", arguments_.input,
                  problem().count, basis->size(), grid ? "points" : "functions");
  return basis;
}

StatesRun::Setup StatesRun::set_up(const Vector3& k, int planes, detail::StateDemand demand) const {
  Setup setup{checked_basis(k), {}, {}};
  demand.of_operator = setup.basis->demand();
  setup.space = detail::make_state_space(setup.basis->names(), planes, demand, setting_);
  setup.hamiltonian = setup.basis->hamiltonian(setup.space->layout(), setting_);
  return setup;
}

void StatesRun::find_states(const Take& take) {
  const int k_points = count(problem().k_points);
  detail::StatesCollector collector(problem(), needs_orbitals());
  ProgressDisplay display(run_.caller);
  run_.world.together([] {});  // from here on the pools wait only for their own ranks
  pool_.together([&] {
    for (int k = own_pool(); k < k_points; k += pools_) {
      const auto progress = [&](double residual) {
        const double share = detail::share_of_digits(residual, problem().tolerance);
        if (run_.world.is_root())
          display.show((k + share * std::min(pools_, k_points - k)) / k_points);
      };
      solve_at(k, progress, take, collector);
    }
  });
  results_ = collector.gather(run_.world);
  resolution_error_ = run_.world.reduce(resolution_error_, detail::Reduction::greatest);
}

void StatesRun::solve_at(int k, const std::function<void(double)>& progress, const Take& take,
                         detail::StatesCollector& collector) {
  run_.phases.enter("setup");
  const int wanted = problem().count;
  const Setup setup = set_up(problem().k_points[k], detail::is_gamma(problem().k_points[k]) ? 1 : 2,
                             detail::eigen_demand(wanted, problem().method));
  detail::StateSpace& space = *setup.space;
  run_.phases.enter("states");
  const detail::Lowest lowest = detail::find_lowest(
      space, {setup.hamiltonian->as_operator(), wanted, setup.basis->kinetic()},
      {problem().method, problem().tolerance, problem().max_iterations, progress});

  run_.phases.enter("output");
  if (pool_.is_root()) collector.add_levels(k, lowest.report, setup.basis->size(), space.streams());
  collector.add_states(k, lowest.states, space, *setup.hamiltonian);
  const double error =
      detail::resolution_error(problem().hamiltonian, problem().k_points[k], *setup.basis, lowest,
                               space, *setup.hamiltonian, setting_);
  resolution_error_ = std::max(resolution_error_, error);
  if (!take) return;
  const detail::StateLayout layout = space.layout();
  space.for_each({{lowest.states, detail::StateSpace::Use::read}}, [&](int batch, const auto& at) {
    const std::vector<Scalar> values = space.to_host(at[0]);
    for (int state = 0; state < std::min(layout.width, wanted - batch * layout.width); ++state) {
      const Scalar* first = values.data() + std::ptrdiff_t{state} * layout.points;
      take({first, first + layout.points});
    }
  });
}

// Empty for the imaginary part of a real one.
std::string StatesRun::orbital_path(int entry, int part) const {
  const int k = entry / problem().count;
  const bool real = detail::is_gamma(problem().k_points[k]);
  if (real && part == 1) return {};
  const std::string of_k = count(problem().k_points) > 1 ? fmt::format("-k{}", k) : "";
  const char* parts[] = {real ? "" : "-re", "-im"};
  return fmt::format("{}{}-{}{}.cube", arguments_.orbitals, of_k, entry % problem().count,
                     parts[part]);
}

void StatesRun::write(const std::function<void(const io::Hdf5Writer&)>& add) const {
  if (!arguments_.output.empty()) {
    io::write_hdf5(arguments_.output, {run_.report.command, file_.text, run_.report.build},
                   [&](const io::Hdf5Writer& file) {
                     io::write_states(file, problem(), results_);
                     add(file);
                   });
  }
  detail::Field field{problem().hamiltonian.potential.box, problem().hamiltonian.potential.atoms,
                      results_.density};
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

Exit StatesRun::judge() const {
  const double worst = *std::max_element(results_.residuals.begin(), results_.residuals.end());
  run_.report.figures.insert({{"points", results_.points},
                              {"iterations", results_.iterations},
                              {"applications", results_.applications},
                              {"residual", worst},
                              {"resolution_error", resolution_error_},
                              {"streamed", results_.streamed ? 1 : 0},
                              {"pools", pools_},
                              {"ranks", run_.world.size()}});
  run_.tell(
      fmt::format("{} states in a basis of {}: {} iterations in {:.2f} s, residuals up to {:.1e}",
                  results_.eigenvalues.size(), results_.points, results_.iterations,
                  run_.phases.seconds()["states"], worst));
  if (results_.worst() == Outcome::converged && resolution_error_ > largest_resolution_error) {
    const bool waves = problem().hamiltonian.kind == detail::HamiltonianProblem::Kind::plane_waves;
    run_.report.message = fmt::format(
        "the basis cannot resolve these states: a level's height above the potential's minimum may "
        "be off by {:.0f} % or more; {}",
        100 * resolution_error_, waves ? "raise basis.cutoff" : "take a smaller basis.spacing");
    return Exit::not_converged;
  }
  if (results_.worst() == Outcome::converged) return Exit::done;
  run_.report.message = fmt::format(
      "the states did not converge ({}); their last values and true residuals are in the output",
      name(results_.worst()));
  return Exit::not_converged;
}

}  // namespace kokkr::driver
