#include <algorithm>
#include <cmath>
#include <map>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/quadrature.hpp>
#include <kokkr/material/free_atom.hpp>
#include <kokkr/material/lda.hpp>
#include <kokkr/material/overlap.hpp>

namespace kokkr::detail {
namespace {

/// In Bohr. Even caesium's density is below 1e-8 here.
constexpr double atom_range = 22;
constexpr int sampled_sites = 64;
constexpr int table_points = 500;

/// The mean number of neighbours, by species and by distance in units of the shell width.
using Surroundings = std::map<std::pair<int, long>, double>;

Surroundings mean_surroundings(const Structure& structure, const NeighbourSearch& search,
                               const std::vector<int>& sites) {
  const int samples = std::min(count(sites), sampled_sites);
  Surroundings shells;
  for (int sample = 0; sample < samples; ++sample) {
    for (const Neighbour& other :
         search.within(sites[sample * sites.size() / samples], atom_range)) {
      const long distance = std::lround(other.distance / shell_width);
      if (distance > 0) shells[{structure.species[other.image.site], distance}] += 1.0 / samples;
    }
  }
  return shells;
}

double potential_at(double r, const FreeAtom& centre, const Surroundings& shells,
                    const std::vector<FreeAtom>& atoms) {
  static const std::vector<Node> nodes = gauss_legendre(12, -1, 1);
  double density = centre.density(r) / r;
  double coulomb = centre.coulomb(r) / r;
  for (const auto& [shell, neighbours] : shells) {
    // The mean of f over a sphere of radius r at the distance d is that of s f(s) / d over s = d +-
    // r.
    const FreeAtom& atom = atoms[shell.first];
    const double d = static_cast<double>(shell.second) * shell_width;
    for (const auto& [x, weight] : nodes) {
      const double s = std::abs(d + x * r);
      density += neighbours * weight / (2 * d) * atom.density(s);
      coulomb += neighbours * weight / (2 * d) * atom.coulomb(s);
    }
  }
  return coulomb + lda(density).potential;
}

}  // namespace

std::vector<RadialTable> overlap_atoms(const Structure& structure, const NeighbourSearch& search,
                                       const std::vector<AtomicSphere>& species) {
  std::vector<FreeAtom> atoms;
  atoms.reserve(species.size());
  for (const AtomicSphere& sphere : species) atoms.push_back(solve_free_atom(sphere.atomic_number));
  std::vector<std::vector<int>> sites(species.size());
  for (int site = 0; site < structure.sites(); ++site)
    sites[structure.species[site]].push_back(site);

  // The space between the spheres counts as a shell that reaches to the Wigner-Seitz radius.
  const double outer = std::cbrt(3 / (4 * pi) * structure.volume_per_site());
  double zero = 0;
  double volume = 0;
  std::vector<RadialTable> tables;
  for (int s = 0; s < count(species); ++s) {
    const Surroundings shells = mean_surroundings(structure, search, sites[s]);
    const double radius = species[s].radius;
    for (const auto& [r, weight] : gauss_legendre(8, std::min(radius, 0.99 * outer), outer)) {
      zero += count(sites[s]) * weight * r * r * potential_at(r, atoms[s], shells, atoms);
      volume += count(sites[s]) * weight * r * r;
    }
    RadialTable& table = tables.emplace_back();
    table.radii = logarithmic_mesh(1e-5 * radius, radius, table_points);
    for (const double r : table.radii)
      table.values.push_back(r * potential_at(r, atoms[s], shells, atoms));
  }
  for (RadialTable& table : tables) {
    for (int i = 0; i < table_points; ++i) table.values[i] -= table.radii[i] * zero / volume;
  }
  return tables;
}

}  // namespace kokkr::detail
