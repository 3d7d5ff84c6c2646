// The plots of an output, from the file alone.
#include <kokkr/hdf5/reader.hpp>
#include <kokkr/results/green_output.hpp>
#include <kokkr/results/plots.hpp>
#include <kokkr/results/states_output.hpp>

namespace kokkr::io {
namespace {

/// As much of it as the plots show.
detail::GreenProblem plotted_problem(const Hdf5Reader& file) {
  detail::GreenProblem problem;
  const std::vector<std::size_t> shape = file.shape("/dos");
  problem.potentials.spins = static_cast<int>(shape.at(0));
  problem.options.lmax = static_cast<int>(shape.at(3)) - 1;
  problem.energies = read_green_energies(file);
  if (file.find("/", "fermi_energy"))
    problem.fermi_level = file.unchecked<double>("/fermi_energy").at(0);
  if (!file.find("/", "spectral_function")) return problem;
  for (int axis = 0; axis < 3; ++axis)
    problem.structure.cell[axis] = file.vectors("/structure/cell").at(axis);
  problem.band_path = file.vectors("/k_points");
  problem.band_corners = file.indices("/k_corners");
  problem.band_labels = file.texts("/k_labels");
  return problem;
}

detail::Trajectory plotted_trajectory(const Hdf5Reader& file) {
  detail::Trajectory trajectory;
  trajectory.times = file.unchecked<double>("/time");
  trajectory.dipoles = file.vectors("/dipole");
  trajectory.dipoles.resize(trajectory.times.size());
  if (!file.find("/", "spectrum")) return trajectory;
  trajectory.spectrum_energies = file.unchecked<double>("/spectrum/energies");
  trajectory.spectrum = file.unchecked<double>("/spectrum/strength");
  trajectory.spectrum.resize(trajectory.spectrum_energies.size());
  return trajectory;
}

}  // namespace

std::vector<Plot> plots_of_output(const std::filesystem::path& path) {
  const Hdf5Reader file(path);
  if (file.find("/", "total_energy")) return scf_plots(read_scf(path));
  if (file.find("/", "dos")) return green_plots(plotted_problem(file), read_green_summary(file));
  if (file.find("/", "dipole")) return trajectory_plots(plotted_trajectory(file));
  return {};
}

}  // namespace kokkr::io
