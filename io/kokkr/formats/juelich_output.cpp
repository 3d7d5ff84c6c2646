// Self-consistent potentials in the format of the Juelich KKR codes, with the widths of their
// Fortran fields.
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/formats/potential.hpp>
#include <kokkr/material/elements.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/material/sphere_states.hpp>

namespace kokkr::io {
namespace {

// Their usual mesh.
constexpr int juelich_points = 353;
constexpr double juelich_step = 0.025;

std::string juelich_entry(const ScfResults& results, int index, int spin, double touching) {
  const Species& species = results.potentials.species[index];
  const int z = species.atomic_number;
  const detail::SphereMesh mesh(species.radius);
  const auto* well = std::get_if<SquareWell>(&species.potential(spin));
  const detail::Radial potential =
      well != nullptr ? detail::Radial(mesh.r.size(), well->height)
                      : mesh.from_table(std::get<RadialTable>(species.potential(spin)), z);
  const double b =
      to_number(
          fmt::format("{:.7E}", species.radius / std::expm1(juelich_step * (juelich_points - 1))))
          .value();
  const std::array<int, 4>& core = results.core_shells[index];
  std::string text = fmt::format(
      "{:<4} POTENTIAL "
      "{:<13}\n{:12.8f}{:12.8f}{:12.8f}\n{:10.5f}\n{:10.5f}{:15.10f}{:15.10f}\n{:3}\n{:15.7E}{:15."
      "7E}\n{:2}{:2}\n",
      fmt::format("{}{}", z > 0 ? detail::chemical_symbol(z) : "Vac", z),
      results.potentials.spins == 1 ? ""
      : spin == 0                   ? "SPIN DOWN"
                                    : "SPIN UP",
      touching, length(results.structure.cell[0]), touching, 1.0 * z, species.radius,
      results.fermi_energy, 0.0, juelich_points, juelich_step, b,
      core[0] + core[1] + core[2] + core[3], 1);
  const detail::SphereStates states(mesh, potential, z,
                                    results.potentials.relativistic.value_or(true));
  for (int l = 0; l < detail::count(core); ++l) {
    for (int nodes = 0; nodes < core[l]; ++nodes)
      text += fmt::format("{:5}{:20.11E}\n", l, states.core_level(l, nodes).energy);
  }
  for (int i = 0; i < juelich_points; ++i) {
    const double r = std::max(mesh.r[0], b * std::expm1(juelich_step * i));
    text += fmt::format("{:20.12E}{}", mesh.at(potential, r),
                        i % 4 == 3 || i + 1 == juelich_points ? "\n" : "");
  }
  return text;
}

}  // namespace

std::string to_juelich(const ScfResults& results) {
  const Structure& structure = results.structure;
  const detail::NeighbourSearch search(structure);
  std::vector<std::string> entries(results.potentials.species.size());
  std::string text;
  for (int site = 0; site < structure.sites(); ++site) {
    const int index = structure.species[site];
    const double radius = results.potentials.species[index].radius;
    for (int spin = 0, spins = entries[index].empty() ? results.potentials.spins : 0; spin < spins;
         ++spin)
      entries[index] +=
          juelich_entry(results, index, spin, std::min(radius, search.nearest_distance(site) / 2));
    text += entries[index];
  }
  return text;
}

}  // namespace kokkr::io
