// The subcommands of `kokkr model`.
#pragma once

#include <kokkr/block/plan_options.hpp>
#include <kokkr/cost/machine_model.hpp>
#include <kokkr/perf/exchange.hpp>
#include <kokkr/perf/trace_energy.hpp>

#include "../run.hpp"

namespace kokkr::driver {

struct PredictArguments {
  std::string input, machine, plot;
  bool paper = false;
  perf::Workload numbers;  // unless there is an input
  std::optional<int> nodes;
  std::optional<double> iterations;
  bool has_atoms = false;
  std::vector<double> jacobi;  // the rows and columns of its grid
};

struct FitArguments {
  std::string output = "machine.toml", name;
  int block_size = 16;
  Tile tile = Tile::automatic;
  int repeats = 3;
  double scale = 1;
};

struct RooflineArguments {
  std::string machine, plot;
  int block_size = 16;
};

struct EnergyArguments {
  std::string trace, plot;
  detail::TraceOptions options;
};

Exit predict(const PredictArguments& arguments, Run& run);
Exit fit(const FitArguments& arguments, Run& run);
Exit roofline(const RooflineArguments& arguments, Run& run);
Exit energy(const EnergyArguments& arguments, Run& run);

/// One that comes with kokkr, by its name, or else a file.
detail::MachineModel load_machine(const std::string& name);

}  // namespace kokkr::driver
