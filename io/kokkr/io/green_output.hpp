// The results of `kokkr green`; docs/output.md describes them.
#pragma once

#include <kokkr/io/hdf5_writer.hpp>
#include <kokkr/io/plot.hpp>
#include <kokkr/material/green_problem.hpp>

namespace kokkr::io {

void write_green(const std::filesystem::path& path, const Provenance& provenance,
                 const detail::GreenProblem& problem, const detail::GreenResult& result);

/// Both show the mean over the sources.
std::string dos_table(const detail::GreenProblem& problem, const detail::GreenResult& result);
Plot dos_plot(const detail::GreenProblem& problem, const detail::GreenResult& result);

}  // namespace kokkr::io
