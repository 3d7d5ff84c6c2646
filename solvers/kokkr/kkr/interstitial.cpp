#include <kokkr/kkr/interstitial.hpp>
#include <kokkr/material/voronoi.hpp>

namespace kokkr::detail {

CellVolumes::CellVolumes(const Geometry& geometry, const ForEach& for_each) {
  const Structure& structure = geometry.structure;
  const std::vector<std::vector<int>> sites = sites_by_species(structure);
  species_.resize(sites.size());
  for_each(count(sites), [&](int index) {
    if (sites[index].empty() || sites[index][0] >= structure.sites() - structure.fringe) return;
    const MeanCell cell(geometry.search, sites[index]);
    if (cell.radius)
      species_[index] = {count(sites[index]), std::min(*cell.radius, 0.75 * cell.nearest)};
  });
}

double CellVolumes::shell_width(const Potentials& potentials) const {
  double width = 0;
  for (int step = 0; step < 50; ++step) {  // Newton's
    double lacking = 0;
    double slope = 0;
    for (int index = 0; index < count(species_); ++index) {
      const double radius = potentials.species[index].radius + width;
      lacking +=
          species_[index].sites * (std::pow(species_[index].radius, 3) - std::pow(radius, 3));
      slope += species_[index].sites * 3 * radius * radius;
    }
    if (!(std::abs(lacking) > 1e-12 * slope)) break;
    width += lacking / slope;
  }
  return width;
}

}  // namespace kokkr::detail
