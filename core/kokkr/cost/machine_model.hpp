// What is known of a machine's speed, as the files and the performance model exchange it. All
// figures are those of one rank, in bytes, flops and seconds.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace kokkr::detail {

/// By the name of what is counted, such as "flops" or "bytes".
using Amounts = std::map<std::string, double>;

/// A phase takes the sum of its amounts, each divided by its rate. One without a rate is free.
struct PhaseModel {
  Amounts rates;
  double error = 0;  // relative, on runs that the fit had not seen
};

struct Span {
  double least = 0, most = 0;

  bool holds(double value) const { return value >= least && value <= most; }
};

/// The outcome of a sweep.
struct Calibration {
  int block_size = 16;
  std::string tile;
  double padding = 1;  // a stored block's size, over that of its elements
  Span zone, cluster, applications, sources;
  int nodes = 1;
  double start_seconds = 0;
  double idle_bytes = 0, idle_gpu_bytes = 0;  // of a process that has solved next to nothing
  std::map<std::string, PhaseModel> phases;
};

/// A GPU, or the cores of a rank.
struct Processor {
  double peak_flops = 0, peak_bandwidth = 0;
  double solver_flops = 0, bandwidth = 0;  // the most that the solver and a stream reach
  double memory = 0;
};

struct Network {
  double latency, bandwidth;
};

struct MachineModel {
  std::string name;
  int ranks_per_node = 1, threads = 1;
  Processor cpu;
  std::optional<Processor> gpu;
  double link_bandwidth = 0;  // between the two
  std::optional<Network> network;
  std::optional<Calibration> fit;

  const Processor& solver() const { return gpu ? *gpu : cpu; }
};

}  // namespace kokkr::detail
