// The checkpoint of `kokkr scf`: a folder with the loop's state before an iteration, and beside it
// a folder with the finished parts of that iteration.
#pragma once

#include <kokkr/results/checkpoint.hpp>
#include <kokkr/scf/loop.hpp>

#include "job.hpp"

namespace kokkr::driver {

/// All functions are collective.
class ScfCheckpoint {
 public:
  /// Without --restart, it refuses one that is there.
  ScfCheckpoint(const JobArguments& arguments, double fingerprint, Run& run);

  bool exists() const { return exists_; }

  /// False if the loop must start anew.
  bool restore(detail::ScfLoop& loop) const;

  void save(const detail::ScfLoop& loop);
  void save_if_due(const detail::ScfLoop& loop);

  /// For the loop's next iteration, with what an earlier run has finished of it.
  io::Checkpoint store_for(const detail::ScfLoop& loop) const;

  void remove() const;

 private:
  std::filesystem::path state_path() const { return folder_ / "state.h5"; }
  void remove_iterations() const;

  const JobArguments& arguments_;
  double fingerprint_;
  Run& run_;
  std::filesystem::path folder_;
  bool exists_;
  detail::Stopwatch since_saving_;
};

}  // namespace kokkr::driver
