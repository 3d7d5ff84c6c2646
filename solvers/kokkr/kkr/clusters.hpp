// The screening clusters: the sites around each site, and the barriers on them. Equal clusters are
// recognised, so that a crystal solves one and stores one row of the operator.
#pragma once

#include <map>
#include <unordered_map>

#include <kokkr/kkr/geometry.hpp>
#include <kokkr/parallel/for_each.hpp>

namespace kokkr::detail {

struct Barrier {
  Vector3 position;  // from the cluster's centre
  double radius;     // of fitted barriers, what their radii are parts of
};

struct ClusterShape {
  std::vector<Barrier> barriers;
  std::vector<Vector3> outside;  // the nearest sites that it leaves out

  /// Of both.
  std::vector<Vector3> places() const {
    std::vector<Vector3> all;
    all.reserve(barriers.size() + outside.size());
    for (const Barrier& barrier : barriers) all.push_back(barrier.position);
    all.insert(all.end(), outside.begin(), outside.end());
    return all;
  }
};

/// Sites of one type have the same species, and clusters of the same shape. So they have the same
/// row of the operator.
struct SiteType {
  int shape, species;
};

struct Cluster {
  int type = 0;               // of its centre
  std::vector<Image> images;  // the centre first
};

/// Types and shapes are numbered as they are met, and so differently on each rank.
class Clusters {
 public:
  /// Without screening, a cluster spans a whole zone of the radius `widest_zone`. Keeps a reference
  /// to the geometry.
  Clusters(const Geometry& geometry, double widest_zone);

  /// Finds the clusters of these sites.
  void add(const std::vector<int>& sites, const ForEach& for_each);

  const Geometry& geometry() const { return geometry_; }
  bool knows(int site) const { return clusters_.count(site) > 0; }
  const Cluster& of(int site) const { return clusters_.at(site); }
  const std::vector<SiteType>& types() const { return types_; }
  int shapes() const { return count(shapes_); }
  const std::vector<Barrier>& barriers(int shape) const { return shapes_[shape].barriers; }
  const ClusterShape& shape(int index) const { return shapes_[index]; }
  int cluster_sites(int type) const { return count(barriers(types_[type].shape)); }

 private:
  std::vector<Neighbour> neighbours(int site) const;
  std::vector<Vector3> left_out(int site, int inside) const;
  void find_radii(const std::vector<std::vector<Neighbour>>& clusters, const ForEach& for_each);
  ClusterShape shape_of(int site, const std::vector<Neighbour>& atoms) const;
  void classify(int site, ClusterShape found, std::vector<long long> key);

  const Geometry& geometry_;
  double unscreened_range_;
  std::unordered_map<int, int> own_sizes_;  // of the sites whose clusters are wider
  std::unordered_map<int, Cluster> clusters_;
  std::unordered_map<int, double> radii_;
  std::map<std::vector<long long>, int> shape_numbers_;
  std::map<std::pair<int, int>, int> type_numbers_;
  std::vector<ClusterShape> shapes_;
  std::vector<SiteType> types_;
};

}  // namespace kokkr::detail
