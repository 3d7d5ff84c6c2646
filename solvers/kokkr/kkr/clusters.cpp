
#include <kokkr/cost/allowances.hpp>
#include <kokkr/kkr/clusters.hpp>

namespace kokkr::detail {
namespace {

/// Lengths that agree to this, in Bohr, count as equal.
constexpr double resolution = 1e-10;

/// Bounds the memory of the neighbour lists.
constexpr int sites_at_once = 4096;

std::vector<long long> key_of(const ClusterShape& shape) {
  std::vector<long long> key;
  key.reserve(4 * shape.barriers.size() + 3 * shape.outside.size());
  for (const auto& [at, radius] : shape.barriers) {
    for (const double x : {at.x, at.y, at.z, radius}) key.push_back(std::llround(x / resolution));
  }
  for (const Vector3& at : shape.outside) {
    for (const double x : {at.x, at.y, at.z}) key.push_back(std::llround(x / resolution));
  }
  return key;
}

}  // namespace

Clusters::Clusters(const Geometry& geometry, double widest_zone)
    : geometry_(geometry), unscreened_range_(2 * (widest_zone + search_margin)) {
  for (int source = 0; source < count(geometry.own.clusters); ++source) {
    if (const int sites = geometry.own.clusters[source];
        sites != geometry.options.screening.cluster_sites)
      own_sizes_[geometry.site_of(source)] = sites;
  }
}

void Clusters::add(const std::vector<int>& sites, const ForEach& for_each) {
  std::vector<int> fresh;
  for (const int site : sites) {
    if (clusters_.try_emplace(site).second) fresh.push_back(site);
  }
  for (int first = 0; first < count(fresh); first += sites_at_once) {
    std::vector<std::vector<Neighbour>> found(std::min(sites_at_once, count(fresh) - first));
    for_each(count(found), [&](int k) { found[k] = neighbours(fresh[first + k]); });
    find_radii(found, for_each);
    std::vector<ClusterShape> shapes(found.size());
    std::vector<std::vector<long long>> keys(found.size());
    for_each(count(found), [&](int k) {
      const std::vector<Neighbour> atoms = std::move(found[k]);
      std::vector<Image>& images = clusters_.at(fresh[first + k]).images;
      images.reserve(atoms.size());
      for (const Neighbour& atom : atoms) images.push_back(atom.image);
      shapes[k] = shape_of(fresh[first + k], atoms);
      keys[k] = key_of(shapes[k]);
    });
    for (int k = 0; k < count(found); ++k)
      classify(fresh[first + k], std::move(shapes[k]), std::move(keys[k]));
  }
}

std::vector<Neighbour> Clusters::neighbours(int site) const {
  const Screening& screening = geometry_.options.screening;
  if (screening.is_off()) return geometry_.search.within(site, unscreened_range_);
  const auto own = own_sizes_.find(site);
  return geometry_.search.at_most(
      site, own != own_sizes_.end() ? own->second : screening.cluster_sites.value());
}

std::vector<Vector3> Clusters::left_out(int site, int inside) const {
  std::vector<Vector3> places;
  if (geometry_.options.screening.is_off()) return places;
  const std::vector<Neighbour> wider = geometry_.search.at_least(site, inside + sites_outside);
  for (int k = inside; k < count(wider); ++k) places.push_back(wider[k].displacement);
  return places;
}

void Clusters::find_radii(const std::vector<std::vector<Neighbour>>& clusters,
                          const ForEach& for_each) {
  std::vector<int> fresh;
  for (const std::vector<Neighbour>& cluster : clusters) {
    for (const Neighbour& atom : cluster) {
      if (radii_.try_emplace(atom.image.site).second) fresh.push_back(atom.image.site);
    }
  }
  const Screening& screening = geometry_.options.screening;
  for_each(count(fresh), [&](int k) {
    radii_.at(fresh[k]) = screening.barrier_radius
                              ? *screening.barrier_radius
                              : geometry_.search.nearest_distance(fresh[k]) / 2;
  });
}

ClusterShape Clusters::shape_of(int site, const std::vector<Neighbour>& atoms) const {
  ClusterShape shape{{}, left_out(site, count(atoms))};
  shape.barriers.reserve(atoms.size());
  for (const Neighbour& atom : atoms)
    shape.barriers.push_back({atom.displacement, radii_.at(atom.image.site)});
  return shape;
}

void Clusters::classify(int site, ClusterShape found, std::vector<long long> key) {
  Cluster& cluster = clusters_.at(site);
  const int shape = shape_numbers_.try_emplace(std::move(key), count(shapes_)).first->second;
  if (shape == count(shapes_)) shapes_.push_back(std::move(found));
  const int species = geometry_.structure.species[site];
  cluster.type = type_numbers_.try_emplace({shape, species}, count(types_)).first->second;
  if (cluster.type == count(types_)) types_.push_back({shape, species});
}

}  // namespace kokkr::detail
