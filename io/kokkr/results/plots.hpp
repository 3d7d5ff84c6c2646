// The plots of each command's results. Energies are in eV, and lengths in Angstrom.
#pragma once

#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/records.hpp>
#include <kokkr/results/plot.hpp>
#include <kokkr/results/scf_output.hpp>

namespace kokkr::io {

/// The total with its error, and the main l of each species. Spin down is drawn downwards.
Plot dos_plot(const detail::GreenProblem& problem, const detail::GreenSummary& summary);

/// That, and with a path the spectral function of each spin. Of a contour, its path and the
/// charges.
std::vector<Plot> green_plots(const detail::GreenProblem& problem,
                              const detail::GreenSummary& summary);

/// The convergence, and any couplings against distance.
std::vector<Plot> scf_plots(const StoredScf& stored);

/// Of an output of `green`, `scf` or `propagate`; none for any other. It needs HDF5.
std::vector<Plot> plots_of_output(const std::filesystem::path& path);

}  // namespace kokkr::io
