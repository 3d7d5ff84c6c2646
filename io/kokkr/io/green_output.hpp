// The HDF5 file of `kokkr green`; docs/output.md describes it.
#pragma once

#include <kokkr/io/shared_hdf5.hpp>
#include <kokkr/material/green_results.hpp>

namespace kokkr::io {

/// `collate` gives the results to a sink. Collective.
void write_green(detail::Communicator& world, const std::filesystem::path& path,
                 const Provenance& provenance, const detail::GreenProblem& problem,
                 const std::function<void(detail::GreenSink&)>& collate);

}  // namespace kokkr::io
