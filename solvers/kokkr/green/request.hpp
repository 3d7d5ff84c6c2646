// What the direct and the iterative solver are both given.
#pragma once

#include <kokkr/base/phases.hpp>
#include <kokkr/device/machine.hpp>
#include <kokkr/fft/fft.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/green/plan.hpp>
#include <kokkr/parallel/communicator.hpp>

namespace kokkr::detail {

/// Where a calculation runs: its ranks, its machines, and whoever watches it.
struct Setting {
  Execution execution;
  Communicator& world;
  Phases& phases;
  Placement placement;
  std::shared_ptr<Machine> machine, helper;  // the second, if any, takes a share of the batches

  std::function<Fft(const Index3&)> plan_fft = {};  // of an array on the host

  /// Asked often, from any thread, with the number of batches that are done. True on one rank
  /// stops all.
  std::function<bool(int)> stop = [](int /*batches*/) { return false; };
};

/// With this rank's machines. Kokkos must be running. Collective.
Setting find_setting(const Execution& execution, Communicator& world, Phases& phases);

/// Throws an InputError unless it suits so many ranks.
void validate(const Execution& execution, int ranks);

/// Some of a call's energies, which are solved in one way.
struct Request {
  const Potentials& potentials;
  const Energies& energies;
  const Precision& precision;
  const Refinement& refinement;
  std::vector<int> chosen;  // ascending
  int rung;
  const std::vector<Record>& finished;  // this rank's records that need not be made again
  RecordStore& store;
  GreenEffort& effort;
  std::function<void(double)> progress;  // of this request
};

/// Is thrown where the setting says stop, or another rank has raised the alarm.
struct Interrupted : std::exception {};

/// False if `work` was interrupted on any rank, and all have saved what there is. Collective.
bool run_or_save(Communicator& world, RecordStore& store,
                 const std::function<void(Mailbox&)>& work);

}  // namespace kokkr::detail
