// A store of records that outlives its run. It is a folder of parts, each of which a rank writes by
// itself, whole or not at all. So no kill harms it, and any number of ranks can take it up.
#pragma once

#include <kokkr/base/phases.hpp>
#include <kokkr/hdf5/writer.hpp>
#include <kokkr/parallel/communicator.hpp>
#include <kokkr/problem/records.hpp>

namespace kokkr::io {

/// One file of a checkpoint: some records, and all that is needed to trust and place them.
struct CheckpointPart {
  double fingerprint = 0;  // of the input
  std::vector<detail::FermiTrial> trials;
  detail::Records records;
  /// It was made with other defaults and without estimates of the errors. Nothing else is then
  /// read.
  bool is_outdated = false;
};

void write_part(const std::filesystem::path& path, const CheckpointPart& part,
                std::size_t record_size);

/// With a `record_size` of 0, the records' values are left out.
CheckpointPart read_part(const std::filesystem::path& path, std::size_t record_size);

/// Whether it can be read, and has the checksum that it was written with.
bool is_intact_part(const std::filesystem::path& path);

// Each throws an InputError that tells what to do about the checkpoint in this folder.
void require_same_input(bool is_same, const std::filesystem::path& folder);
void require_restart(bool is_asked_for, const std::filesystem::path& folder);

class Checkpoint final : public detail::RecordStore {
 public:
  struct Options {
    std::filesystem::path folder;
    double fingerprint;
    std::size_t record_size;
    std::optional<double> interval;  // in seconds; by default it grows with the run
  };

  /// With `restart`, it takes a share of the parts that are there. Without, it refuses any.
  /// Collective.
  Checkpoint(Options options, bool restart, detail::Communicator& world);

  /// Whether an earlier run left parts.
  bool resumed() const { return resumed_; }

  /// Whether some of them were of an earlier version, whose work is done again.
  bool found_outdated() const { return found_outdated_; }

  /// How many were damaged. Their work is done again too.
  int damaged_parts() const { return damaged_parts_; }

  /// Saves when that is due.
  void add(detail::Records records) override;
  std::vector<detail::Record> finished() const override;
  std::vector<detail::Records> read(int spin, detail::Interval energies) const override;
  void save() override;
  void close_trial(const detail::FermiTrial& trial) override;

  /// Once all ranks are done with it.
  void remove() const;

 private:
  struct Part {
    std::filesystem::path path;
    detail::Interval energies;  // of its records that still count
  };

  void note(const std::filesystem::path& path, const std::vector<detail::Record>& heads);

  Options options_;
  bool is_root_, resumed_ = false, found_outdated_ = false, saved_trials_ = false;
  /// Of the parts from `first` on, only the energies below `kept` count any more.
  void keep_below(int kept, std::size_t first = 0);

  int damaged_parts_ = 0;
  std::vector<Part> parts_;
  std::vector<std::filesystem::path> outdated_;  // of earlier trials
  std::size_t unsaved_values_ = 0;
  detail::Stopwatch run_, since_saving_;
};

}  // namespace kokkr::io
