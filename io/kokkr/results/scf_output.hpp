// The results of `kokkr scf`, as HDF5 and as a table; docs/scf.md describes them.
#pragma once

#include <kokkr/hdf5/shared_file.hpp>
#include <kokkr/problem/scf_results.hpp>
#include <kokkr/problem/scf_state.hpp>
#include <kokkr/results/report.hpp>

namespace kokkr::io {

struct StoredScf {
  ScfResults results;
  std::optional<ExchangeCouplings> couplings = {};
  Report::Figures figures = {}, seconds = {};  // of the job
  double fingerprint = 0, checksum = 0;        // of a file that was read
};

/// Each rank gives the potentials of its `own` species. Collective.
void write_scf(detail::Communicator& world, const std::filesystem::path& path,
               const Provenance& provenance, const StoredScf& stored, const std::vector<int>& own);

/// With all potentials. Throws an InputError unless it is an intact output of `kokkr scf`.
StoredScf read_scf(const std::filesystem::path& path);

// A loop's checkpoint. Both functions are collective.

void write_scf_state(detail::Communicator& world, const std::filesystem::path& path,
                     double fingerprint, const detail::ScfState& state);

/// Nothing if the file is damaged, or of a loop with another method. Throws an InputError if it is
/// of another input.
std::optional<detail::ScfState> read_scf_state(detail::Communicator& world,
                                               const std::filesystem::path& path,
                                               double fingerprint, const std::vector<int>& own);

/// The first line has the headings too.
std::string iteration_line(const std::vector<ScfIteration>& history, int index);

/// As comments: the energy, and the means of each name's electrons, moments and couplings.
std::string scf_summary(const StoredScf& stored);

}  // namespace kokkr::io
