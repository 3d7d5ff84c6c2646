#include <map>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/holes.hpp>
#include <kokkr/material/voronoi.hpp>
#include <kokkr/problem/spheres.hpp>

namespace kokkr {
namespace detail {
namespace {

/// The radius of a site whose cell is open, over its distance to others: that of a close packing.
constexpr double open_cell = 0.5527;
constexpr double largest_open_sphere = 5;  // Bohr

/// Neighbours lie within this many nearest distances.
constexpr double first_shell = 1.3;

/// Sites beside a hole see other neighbours than the rest of their species.
void tell_atoms_apart(Structure& structure, Potentials& potentials, const NeighbourSearch& search,
                      const std::vector<Hole>& holes) {
  std::map<int, double> exposed;  // and the size of the holes beside them
  for (const Hole& hole : holes) {
    for (const Neighbour& atom : search.in_any_order(hole.position, first_shell * hole.size))
      exposed.try_emplace(atom.image.site, hole.size);
  }
  std::vector<int> sites_left(potentials.species.size());
  for (const int species : structure.species) ++sites_left[species];
  std::map<std::pair<int, int>, std::vector<int>> groups;  // by species and neighbours
  for (const auto& [site, size] : exposed) {
    if (!overlaps(potentials.species[structure.species[site]])) continue;
    groups[{structure.species[site], count(search.within(site, first_shell * size))}].push_back(
        site);
  }
  for (const auto& [key, sites] : groups) {
    if ((sites_left[key.first] -= count(sites)) == 0) continue;  // the last keep their number
    for (const int site : sites) structure.species[site] = count(potentials.species);
    potentials.species.push_back(potentials.species[key.first]);
  }
}

void add_empty_spheres(Structure& structure, Potentials& potentials, bool with_skin,
                       const ForEach& for_each) {
  const Structure atoms = structure;
  const NeighbourSearch search(atoms);
  const std::vector<Hole> holes = find_holes(atoms, with_skin, for_each);
  const bool has_tails =
      std::any_of(potentials.species.begin(), potentials.species.end(), overlaps);
  tell_atoms_apart(structure, potentials, search, holes);

  // Holes share a potential if they are alike in layer, in depth and in their nearest atoms.
  std::map<std::tuple<bool, long, int, int>, int> kinds;
  for (const Hole& hole : holes) {
    const std::vector<Neighbour> nearest = search.in_any_order(hole.position, 1.1 * hole.depth);
    int host = 0;
    for (const Neighbour& atom : nearest) host = std::max(host, structure.species[atom.image.site]);
    const auto [kind, is_new] =
        kinds.try_emplace({hole.is_fringe(), std::lround(1.37 * hole.depth), count(nearest), host},
                          count(potentials.species));
    if (is_new) {
      potentials.species.push_back({std::string(empty_sphere),
                                    {has_tails ? Potential{OverlappingAtom{}} : SquareWell{0}},
                                    0});
    }
    structure.positions.push_back(hole.position);
    structure.species.push_back(kind->second);
    structure.fringe += hole.is_fringe() ? 1 : 0;
  }
  enclose(structure);
}

/// Scales the radii that have a limit.
void fill_exactly(const Structure& structure, const std::map<int, double>& limits,
                  Potentials& potentials) {
  for (int pass = 0; pass < 3; ++pass) {
    double lacking = 3 / (4 * pi) * structure.volume();
    double scalable = 0;
    for (const int index : structure.species) {
      const double radius = potentials.species[index].radius;
      const auto limit = limits.find(index);
      lacking -= std::pow(radius, 3);
      if (limit != limits.end() && radius < limit->second) scalable += std::pow(radius, 3);
    }
    if (!(std::abs(lacking) < 0.3 * scalable)) return;
    for (const auto& [index, limit] : limits) {
      double& radius = potentials.species[index].radius;
      if (radius < limit) radius = std::min(limit, radius * std::cbrt(1 + lacking / scalable));
    }
  }
}

void choose_radii(const Structure& structure, Potentials& potentials, const ForEach& for_each) {
  const NeighbourSearch search(structure);
  const std::vector<std::vector<int>> sites = sites_by_species(structure);
  std::map<int, double> limits;  // of those that are chosen here
  for (int index = 0; index < count(sites); ++index) {
    double& radius = potentials.species[index].radius;
    if (radius != 0 || sites[index].empty()) continue;
    const MeanCell cell(search, sites[index], for_each);
    const bool is_fringe = sites[index][0] >= structure.sites() - structure.fringe;
    radius = cell.radius && !is_fringe ? std::min(*cell.radius, 0.999 * max_overlap * cell.nearest)
                                       : std::min(open_cell * cell.nearest, largest_open_sphere);
    limits[index] = 0.999 * max_overlap * cell.nearest;
  }
  // Samples, limits and given radii leave a little of the cell empty, or overfill it.
  const auto is_free = [&](int index) {
    return limits.count(index) > 0 || overlaps(potentials.species[index]);
  };
  if (structure.dimensions() == 3 && structure.fringe == 0 &&
      std::all_of(structure.species.begin(), structure.species.end(), is_free))
    fill_exactly(structure, limits, potentials);
}

}  // namespace

void fill_space(Structure& structure, Potentials& potentials, EmptySpheres where,
                const ForEach& for_each) {
  structure = validated(std::move(structure));
  require_all_species(potentials, structure);
  if (where != EmptySpheres::nowhere && structure.fringe == 0) {
    require_room_for_nuclei(potentials, structure, NeighbourSearch(structure));
    open_at_vacuum(structure);
    add_empty_spheres(structure, potentials, where != EmptySpheres::in_holes, for_each);
  }
  choose_radii(structure, potentials, for_each);
}

}  // namespace detail

void fill_space(Structure& structure, Potentials& potentials, EmptySpheres where) {
  detail::fill_space(structure, potentials, where, detail::one_by_one);
}

}  // namespace kokkr
