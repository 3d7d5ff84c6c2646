// The results of `kokkr green`, as HDF5 and as tables; docs/output.md describes them.
#pragma once

#include <kokkr/hdf5/shared_file.hpp>
#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/records.hpp>
#include <kokkr/results/report.hpp>

namespace kokkr::io {

/// `collate` gives the results to a sink. The report has the job's figures and seconds so far.
/// Collective.
void write_green(detail::Communicator& world, const std::filesystem::path& path,
                 const Provenance& provenance, const detail::GreenProblem& problem,
                 const Report& report,
                 const std::function<detail::GreenSummary(detail::GreenSink&)>& collate);

double green_output_bytes(const detail::GreenProblem& problem);

// Parts that the output of `kokkr scf` has too.

/// With the cell of `box`.
void write_structure(const Hdf5Writer& file, const Structure& structure, const Structure& box,
                     const Potentials& potentials);
void write_job(const Hdf5Writer& file, const Report::Figures& figures,
               const Report::Figures& seconds);

/// What an output says of the job that made it.
struct FinishedGreen {
  Energies energies;
  detail::GreenSummary summary;
  bool has_errors = false;  // version 0.1.0 estimated none
  Report::Figures figures, seconds;
};

/// Nothing unless this is an intact output for that input, with all its blocks converged.
std::optional<FinishedGreen> read_finished_green(const std::filesystem::path& path,
                                                 double fingerprint);

class Hdf5Reader;

/// Of any output of `kokkr green`.
detail::GreenSummary read_green_summary(const Hdf5Reader& file);
Energies read_green_energies(const Hdf5Reader& file);

/// What was understood of the input: the structure, and each species.
std::vector<std::string> describe(const detail::GreenProblem& problem);

/// Means over the sources: the density of states, and after a contour the charges.
std::string green_table(const detail::GreenProblem& problem, const detail::GreenSummary& summary);

}  // namespace kokkr::io
