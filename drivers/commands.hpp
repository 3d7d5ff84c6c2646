// The commands of the `kokkr` executable. Python calls the first three too.
#pragma once

#include <cmath>

#include <kokkr/base/method.hpp>
#include <kokkr/green/plan.hpp>
#include <kokkr/hdf5/writer.hpp>
#include <kokkr/io/problem.hpp>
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
  std::optional<std::string> text;  // in place of the input file
  bool output_is_scratch = false;   // nobody could go on from its checkpoint
  bool restart = false;
  double wall_time = HUGE_VAL;
  std::optional<double> checkpoint_interval;
  Execution execution;

  bool keeps_checkpoint() const {
    return !output.empty() && !output_is_scratch && !io::is_stream(output);
  }
};

struct GreenArguments : JobArguments {
  SystemToSave system;
};

/// Of the density of states that comes with a self-consistent result.
inline constexpr double plotted_precision = 0.03;

struct ScfArguments : JobArguments {
  std::string juelich;
};

struct SolveArguments {
  std::string problem, rhs, guess, output, history;
  std::function<io::Problem()> assemble;  // in place of the first three files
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
