// One run of a command, on one of its ranks. Only the root prints and writes reports.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <kokkr/base/device.hpp>
#include <kokkr/base/error.hpp>
#include <kokkr/base/phases.hpp>
#include <kokkr/base/version.hpp>
#include <kokkr/parallel/host_threads.hpp>
#include <kokkr/parallel/placement.hpp>
#include <kokkr/results/report.hpp>
#include <kokkr/text/output_file.hpp>

#include "caller.hpp"
#include "energy_log.hpp"

namespace kokkr::driver {

/// Job scripts rely on these numbers.
enum class Exit { done = 0, environment = 1, bad_input = 2, not_converged = 3, stopped = 4 };

struct Run {
  using Paths = std::vector<std::filesystem::path>;

  Run(detail::Communicator& ranks, Caller& from) : world(ranks), caller(from) {}

  /// Turns any rank's failure into the report's message, and an exit code on all. Collective.
  Exit attempt(const std::function<Exit()>& command);

  /// On the root: refuses outputs that must not or cannot be written, and keeps other runs from
  /// them. A command calls it at once, and again when it knows what its input names.
  void protect(const Paths& outputs, const Paths& inputs);

  /// Ends all ranks if one has failed or has read other files. Collective.
  void agree_on_input(double fingerprint);

  /// Starts Kokkos. A command reads its input first, so that an error in it shows at once.
  void start();

  /// The same, with the node's cores and GPUs divided.
  void start_on_all_ranks() {
    kokkos_options = detail::with_binding(kokkos_options, world);
    start();
  }

  void require_gpu_aware_mpi() const {
    if (!detail::gpu_address().empty() && !world.may_reach_gpus())
      throw InputError(
          "--gpu-aware-mpi needs an MPI that was built with CUDA, and this one was not");
  }

  void measure_energy() {
    energy.start(world);
    phases.observe([this](const std::string& phase) { energy.end(phase); });
  }

  void tell(const std::string& line) const {
    if (world.is_root()) caller.tell(line + "\n");
  }

  detail::Communicator& world;
  Caller& caller;
  std::vector<std::string> kokkos_options;
  detail::ForEach for_input = detail::one_by_one;  // before Kokkos has started
  std::string report_path;
  io::Report report;
  EnergyLog energy;
  detail::Phases phases{"input"};

 private:
  void claim(const std::filesystem::path& output);

  std::map<std::filesystem::path, io::OutputClaim> claims_;
};

}  // namespace kokkr::driver
