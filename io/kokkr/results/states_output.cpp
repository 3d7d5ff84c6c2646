#include <fmt/format.h>

#include <kokkr/results/states_output.hpp>
#include <kokkr/text/units.hpp>

namespace kokkr::io {
using detail::count;

void write_on_grid(const Hdf5Writer& file, const std::string& path, const detail::Box& box,
                   const std::vector<double>& values) {
  file.list("/grid/origin", std::vector{box.origin.x, box.origin.y, box.origin.z});
  write_vectors(file, "/grid/steps", {box.steps.begin(), box.steps.end()});
  file.dataset(path, Shape(box.counts.begin(), box.counts.end()), values);
}

std::string eigenvalue_table(const detail::StatesProblem& problem,
                             const detail::StatesResults& results) {
  std::string text = "#    k  state   eigenvalue (Ry)   residual\n";
  for (int entry = 0; entry < count(results.eigenvalues); ++entry) {
    text +=
        fmt::format("{:6} {:6} {:17.10f} {:10.1e}\n", entry / problem.count, entry % problem.count,
                    results.eigenvalues[entry], results.residuals[entry]);
  }
  return text;
}

void write_states(const Hdf5Writer& file, const detail::StatesProblem& problem,
                  const detail::StatesResults& results) {
  const detail::Box& box = problem.hamiltonian.potential.box;

  Shape states{problem.k_points.size(), static_cast<std::size_t>(problem.count)};
  file.dataset("/eigenvalues", states, results.eigenvalues);
  file.dataset("/residual", states, results.residuals);
  file.outcomes("/status", {states[0]}, results.status);
  write_vectors(file, "/k_points", problem.k_points);
  write_on_grid(file, "/density", box, results.density);
  states.insert(states.end(), box.counts.begin(), box.counts.end());
  if (problem.keep_orbitals) file.dataset("/orbitals", states, results.orbitals);
}

std::string dipole_table(const detail::Trajectory& trajectory) {
  std::string text =
      fmt::format("#{:>11}{:>18}{:>18}{:>18}{:>16}\n", "time", "x", "y", "z", "norm");
  for (int step = 0; step < count(trajectory.times); ++step) {
    const auto [x, y, z] = trajectory.dipoles[step];
    text += fmt::format("{:12.6f} {:17.10f} {:17.10f} {:17.10f} {:15.12f}\n",
                        trajectory.times[step], x, y, z, trajectory.norms[step]);
  }
  return text;
}

std::vector<Plot> trajectory_plots(const detail::Trajectory& trajectory) {
  constexpr int most_points = 4000;
  Plot spectrum{"Absorption spectrum", "E (eV)", "oscillator strength per eV", {{"S", {}}}};
  for (int k = 0; k < count(trajectory.spectrum); ++k)
    spectrum.curves[0].points.emplace_back(trajectory.spectrum_energies[k] / electronvolt,
                                           trajectory.spectrum[k] * electronvolt);
  Plot dipole{
      "Change of the dipole", "time (hbar / Ry)", "Bohr", {{"x", {}}, {"y", {}}, {"z", {}}}};
  const int times = count(trajectory.times);
  for (int step = 0; step < times; step += detail::divide_up(times, most_points)) {
    const auto [x, y, z] = trajectory.dipoles[step] - trajectory.dipoles[0];
    const double parts[] = {x, y, z};
    for (int axis = 0; axis < 3; ++axis)
      dipole.curves[axis].points.emplace_back(trajectory.times[step], parts[axis]);
  }
  return trajectory.spectrum.empty() ? std::vector{dipole} : std::vector{spectrum, dipole};
}

void write_trajectory(const Hdf5Writer& file, const detail::Trajectory& trajectory) {
  file.list("/time", trajectory.times);
  write_vectors(file, "/dipole", trajectory.dipoles);
  file.list("/norm", trajectory.norms);
  file.list("/energy", std::vector{trajectory.energies[0], trajectory.energies[1]});
  if (trajectory.spectrum.empty()) return;
  file.list("/spectrum/energies", trajectory.spectrum_energies);
  file.list("/spectrum/strength", trajectory.spectrum);
}

}  // namespace kokkr::io
