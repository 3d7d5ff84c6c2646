// The results of `kokkr states` and `kokkr propagate`, as tables, plots and HDF5.
#pragma once

#include <kokkr/grid/states_problem.hpp>
#include <kokkr/grid/states_results.hpp>
#include <kokkr/io/hdf5_writer.hpp>
#include <kokkr/io/plot.hpp>

namespace kokkr::io {

std::string eigenvalue_table(const detail::StatesProblem& problem,
                             const detail::StatesResults& results);
void write_states(const Hdf5Writer& file, const detail::StatesProblem& problem,
                  const detail::StatesResults& results);

std::string dipole_table(const detail::Trajectory& trajectory);
std::vector<Plot> trajectory_plots(const detail::Trajectory& trajectory);
void write_trajectory(const Hdf5Writer& file, const detail::Trajectory& trajectory);

}  // namespace kokkr::io
