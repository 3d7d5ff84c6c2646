#include <kokkr/base/require.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/kkr/geometry.hpp>
#include <kokkr/material/holes.hpp>

namespace kokkr::detail {

std::shared_ptr<const Sites> with_screening_sites(const std::shared_ptr<const Sites>& sites,
                                                  const ForEach& for_each) {
  if (sites->structure.fringe > 0) return sites;
  const std::vector<Hole> holes = find_holes(sites->structure, true, for_each);
  if (holes.empty()) return sites;
  Structure filled = sites->structure;
  for (const Hole& hole : holes) filled.positions.push_back(hole.position);
  filled.species.resize(filled.positions.size(), no_species);
  enclose(filled);
  return std::make_shared<Sites>(std::move(filled));
}

BarrierFit& Geometry::barrier_fit(int cluster_sites) const {
  const int sites = std::min(cluster_sites, most_fitted_sites(options.block_size()));
  const int atoms = given->structure.sites() - given->structure.fringe;
  return all->fits.try_emplace({options.lmax, sites}, search, atoms, options.lmax, sites)
      .first->second;
}

Zone zone_of(const Geometry& geometry, int source) {
  const int site = geometry.site_of(source);
  Zone zone{{site, {}}, {}, 0, {}, off_diagonal_neighbours(geometry, site)};
  if (geometry.options.sums_k_points()) {
    for (int other = 0; other < geometry.structure.sites(); ++other)
      zone.atoms.push_back({other, {}});
    return zone;
  }
  zone.source = geometry.structure.home(site);
  const std::vector<Neighbour> near =
      geometry.options.zone_radius
          ? geometry.search.within(site, *geometry.options.zone_radius + shell_width / 3)
          : geometry.search.at_most(site, geometry.zone_sites(source));
  zone.atoms.reserve(near.size());
  zone.distances.reserve(near.size());
  for (const Neighbour& atom : near) {
    zone.atoms.push_back(atom.image.shifted(zone.source.translation));
    zone.distances.push_back(atom.distance);
    zone.radius = std::max(zone.radius, atom.distance);
  }
  if (geometry.structure.is_free() && count(zone.atoms) == geometry.structure.sites())
    zone.distances.clear();
  require(zone.neighbours.size() < zone.atoms.size(),
          "output.off_diagonal_sites is {}, but the zone of site {} holds only {} other atoms",
          zone.neighbours.size(), site, zone.atoms.size() - 1);
  for (Image& neighbour : zone.neighbours) neighbour = neighbour.shifted(zone.source.translation);
  return zone;
}

std::vector<Image> off_diagonal_neighbours(const Geometry& geometry, int site) {
  std::vector<Image> images;
  if (geometry.options.off_diagonal_sites == 0) return images;
  const std::vector<Neighbour> nearest =
      geometry.given->search.at_least(site, geometry.options.off_diagonal_sites + 1);
  for (int k = 1; k <= geometry.options.off_diagonal_sites; ++k)
    images.push_back(nearest.at(k).image);
  return images;
}

}  // namespace kokkr::detail
