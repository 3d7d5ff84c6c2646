// The results of `kokkr green`, as HDF5, tables and plots; docs/output.md describes them.
#pragma once

#include <kokkr/hdf5/shared_file.hpp>
#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/records.hpp>
#include <kokkr/results/plot.hpp>

namespace kokkr::io {

/// `collate` gives the results to a sink. Collective.
void write_green(detail::Communicator& world, const std::filesystem::path& path,
                 const Provenance& provenance, const detail::GreenProblem& problem,
                 const std::function<void(detail::GreenSink&)>& collate);

/// What was understood of the input: the structure, and each species.
std::vector<std::string> describe(const detail::GreenProblem& problem);

// What `kokkr green` prints and plots: means over the sources.

/// The density of states, and after a contour the charges.
std::string green_table(const detail::GreenProblem& problem, const detail::GreenSummary& summary);

/// A curve for each l, or for each species if there are several. Spin down is drawn downwards.
Plot dos_plot(const detail::GreenProblem& problem, const detail::GreenSummary& summary);

}  // namespace kokkr::io
