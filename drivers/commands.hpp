// The commands of the `kokkr` executable.
#pragma once

#include <cmath>

#include <kokkr/base/method.hpp>
#include <kokkr/green/plan.hpp>
#include <kokkr/hdf5/writer.hpp>
#include <kokkr/parallel/host_threads.hpp>
#include <kokkr/problem/green_problem.hpp>

#include "run.hpp"

namespace kokkr::driver {

struct SystemToSave {
  std::string path;
  int spin = 0, energy = 0;
  std::optional<int> site;  // by default all sources
};

/// Of the commands that can be stopped and restarted.
struct JobArguments {
  std::string input, output, plot;
  bool restart = false;
  double wall_time = HUGE_VAL;
  std::optional<double> checkpoint_interval;
  Execution execution;

  bool keeps_checkpoint() const { return !output.empty() && !io::is_stream(output); }
};

struct GreenArguments : JobArguments {
  SystemToSave system;
};

struct ScfArguments : JobArguments {
  std::string juelich;
};

struct SolveArguments {
  std::string problem, rhs, guess, output, history;
  std::optional<int> block_size;
  Method method = Method::automatic;
  std::optional<double> tolerance;
  int max_iterations = 10000;
  bool check = false;
};

struct StatesArguments {
  std::string input, output, plot, density, orbitals, potential;
  int pools = 0;                 // by default as the basis suggests
  std::optional<double> memory;  // in bytes
  bool gpu_aware_mpi = false;
};

Exit green(const GreenArguments& arguments, Run& run);
Exit scf(const ScfArguments& arguments, Run& run);
Exit solve(const SolveArguments& arguments, Run& run);
Exit states(const StatesArguments& arguments, Run& run);
Exit propagate(const StatesArguments& arguments, Run& run);
Exit poisson(const StatesArguments& arguments, Run& run);
Exit info(Run& run);

/// False if the system lacks the absorbing wall that the calculation has.
bool save_system(const SystemToSave& wanted, detail::GreenProblem problem,
                 const io::Provenance& provenance, const detail::ForEach& for_each);

}  // namespace kokkr::driver
