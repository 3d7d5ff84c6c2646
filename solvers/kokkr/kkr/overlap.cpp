#include <map>
#include <numeric>

#include <kokkr/kkr/overlap.hpp>
#include <kokkr/material/free_atom.hpp>
#include <kokkr/material/lda.hpp>
#include <kokkr/material/voronoi.hpp>
#include <kokkr/math/quadrature.hpp>

namespace kokkr::detail {
namespace {

/// In Bohr. Even caesium's density is below 1e-8 here.
constexpr double atom_range = 22;
constexpr int sampled_sites = 2048;
constexpr int table_points = 500;

/// Neighbours whose distances differ by less than this part count as one shell, so that a glass has
/// not many more than a crystal.
constexpr double shell_spread = 0.01;

/// A sphere of an atom's volume reaches this far to its neighbour in diamond, the most open solid.
constexpr double most_open = 0.72;

using Atoms = std::map<int, FreeAtom>;  // by atomic number

/// What the sites of a species see, in the mean.
class Surroundings {
 public:
  Surroundings(const Structure& structure, const NeighbourSearch& search,
               const std::vector<Species>& species, const std::vector<int>& sites,
               const ForEach& for_each) {
    constexpr int run = 64;
    const std::vector<int> sample = sample_of(sites, sampled_sites);
    std::vector<Surroundings> parts(divide_up(count(sample), run), Surroundings());
    for_each(count(parts), [&](int part) {
      for (int k = part * run; k < std::min(count(sample), (part + 1) * run); ++k)
        parts[part].add(structure, search, species, sample[k], 1.0 / count(sample));
    });
    for (const Surroundings& part : parts) {
      nearest_ += part.nearest_;
      bonds_ += part.bonds_;
      gaps_ += part.gaps_;
      for (const auto& [key, ring] : part.rings_) {
        rings_[key].neighbours += ring.neighbours;
        rings_[key].distances += ring.distances;
      }
    }
  }

  double nearest() const { return nearest_; }

  /// The part of the nearest sites that are atoms.
  double buried() const { return bonds_ / std::max(1.0, bonds_ + gaps_); }

  /// Around the nucleus `z`, or around none.
  std::vector<double> potential_at(const std::vector<double>& radii, int z,
                                   const Atoms& atoms) const {
    static const std::vector<Node> nodes = gauss_legendre(12, -1, 1);
    std::vector<double> density(radii.size());
    std::vector<double> potential(radii.size());
    for (int i = 0; z > 0 && i < count(radii); ++i) {
      density[i] = atoms.at(z).density(radii[i]) / radii[i];
      potential[i] = atoms.at(z).coulomb(radii[i]) / radii[i];
    }
    std::vector<double> places(radii.size());
    const auto add = [&](double factor, const RadialTable& table, std::vector<double>& sums) {
      const std::vector<double> values = table(places);
      for (int i = 0; i < count(radii); ++i) sums[i] += factor * values[i];
    };
    for (const auto& [key, ring] : rings_) {
      // The mean of f over a sphere at the distance d is that of s f(s) / d, from d - r to d + r.
      const double d = ring.distances / ring.neighbours;
      for (const auto& [x, weight] : nodes) {
        for (int i = 0; i < count(radii); ++i) places[i] = std::abs(d + x * radii[i]);
        add(ring.neighbours * weight / (2 * d), atoms.at(key.first).density, density);
        add(ring.neighbours * weight / (2 * d), atoms.at(key.first).coulomb, potential);
      }
    }
    for (int i = 0; i < count(radii); ++i)
      potential[i] += lda(std::max(density[i], 1e-30)).potential;
    return potential;
  }

  /// Of r V.
  RadialTable table(double radius, int z, const Atoms& atoms, const ForEach& for_each) const {
    constexpr int run = 50;
    static_assert(table_points % run == 0);
    RadialTable found{logarithmic_mesh(1e-5 * radius, radius, table_points),
                      std::vector<double>(table_points)};
    for_each(table_points / run, [&](int part) {
      const int first = part * run;
      const std::vector<double> radii(&found.radii[first], &found.radii[first] + run);
      const std::vector<double> values = potential_at(radii, z, atoms);
      for (int i = 0; i < run; ++i) found.values[first + i] = values[i] * radii[i];
    });
    return found;
  }

 private:
  Surroundings() = default;

  void add(const Structure& structure, const NeighbourSearch& search,
           const std::vector<Species>& species, int site, double weight) {
    const double nearest = search.nearest_distance(site);
    nearest_ += weight * nearest;
    for (const Neighbour& other : search.in_any_order(structure.positions[site], atom_range)) {
      const int z = species[structure.species[other.image.site]].atomic_number;
      if (other.distance > 0 && other.distance < 1.3 * nearest) ++(z > 0 ? bonds_ : gaps_);
      if (other.distance == 0 || z == 0) continue;
      Ring& ring = rings_[{z, std::lround(std::log(other.distance) / shell_spread)}];
      ring.neighbours += weight;
      ring.distances += weight * other.distance;
    }
  }

  struct Ring {
    double neighbours = 0, distances = 0;
  };
  std::map<std::pair<int, long>, Ring> rings_;  // by atomic number and distance
  double nearest_ = 0, bonds_ = 0, gaps_ = 0;
};

Atoms solve_atoms(const std::vector<Species>& species, const ForEach& for_each) {
  Atoms atoms;
  for (const Species& one : species) {
    if (one.atomic_number > 0) atoms.try_emplace(one.atomic_number);
  }
  for_each(count(atoms), [&](int index) {
    auto& [z, atom] = *std::next(atoms.begin(), index);
    atom = solve_free_atom(z);
  });
  return atoms;
}

}  // namespace

void overlap_atoms(const Geometry& geometry, const std::vector<int>& wanted,
                   std::vector<Species>& species, const ForEach& for_each) {
  if (std::none_of(species.begin(), species.end(), overlaps)) return;
  const Atoms atoms = solve_atoms(species, for_each);
  const Structure& structure = geometry.structure;
  std::map<int, std::vector<int>> sites_of;
  for (int site = 0; site < structure.sites(); ++site) {
    if (overlaps(species[structure.species[site]]))
      sites_of[structure.species[site]].push_back(site);
  }

  const std::vector<std::pair<int, std::vector<int>>> kinds(sites_of.begin(), sites_of.end());
  std::vector<double> zeros(kinds.size());
  std::vector<double> volumes(kinds.size());
  std::vector<RadialTable> tables(kinds.size());
  const auto on_kind = [&](int kind, const ForEach& within) {
    const auto& [index, sites] = kinds[kind];
    const Surroundings around(structure, geometry.search, species, sites, within);
    const int z = species[index].atomic_number;
    const double radius = species[index].radius;
    if (z > 0) {
      // The space between touching spheres counts as a shell around each. Surfaces hardly count, so
      // that the zero is that of the bulk, and no stray atom moves it.
      const double outer =
          std::min(MeanCell(geometry.search, sites, within).radius.value_or(radius),
                   most_open * around.nearest());
      const double inner = std::min({radius, around.nearest() / 2, 0.99 * outer});
      const double share = count(sites) * (std::pow(around.buried(), 4) + 1e-9);
      for (const auto& [r, weight] : gauss_legendre(8, inner, outer)) {
        zeros[kind] += share * weight * r * r * around.potential_at({r}, z, atoms)[0];
        volumes[kind] += share * weight * r * r;
      }
    }
    if (std::binary_search(wanted.begin(), wanted.end(), index))
      tables[kind] = around.table(radius, z, atoms, within);
  };
  // A kind with many sites gets all the threads.
  const auto is_large = [&](int kind) { return count(kinds[kind].second) >= sampled_sites / 4; };
  for_each(count(kinds), [&](int kind) {
    if (!is_large(kind)) on_kind(kind, one_by_one);
  });
  for (int kind = 0; kind < count(kinds); ++kind) {
    if (is_large(kind)) on_kind(kind, for_each);
  }

  const double zero = std::accumulate(zeros.begin(), zeros.end(), 0.0);
  const double volume = std::accumulate(volumes.begin(), volumes.end(), 0.0);
  for (int kind = 0; kind < count(kinds); ++kind) {
    RadialTable& table = tables[kind];
    if (table.radii.empty()) continue;
    for (int i = 0; volume > 0 && i < table_points; ++i)
      table.values[i] -= table.radii[i] * zero / volume;
    species[kinds[kind].first].potentials = {std::move(table)};
  }
}

}  // namespace kokkr::detail
