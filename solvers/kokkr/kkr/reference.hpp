// The reference system: a barrier on every site. Its Green function decays so fast that the blocks
// of a column follow from a small cluster around that column's site.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include <kokkr/kkr/structure_constants.hpp>
#include <kokkr/material/green_problem.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::detail {

struct Cluster {
  int kind;                   // the same for clusters of the same shape
  std::vector<Image> images;  // the centre first
};

class Reference {
 public:
  /// Without a barrier this is free space, and a cluster reaches as far as `unscreened_range`.
  Reference(const NeighbourSearch& search, const Screening& screening, int lmax,
            double unscreened_range);

  /// Both are found when first asked for.
  const Cluster& cluster(int site);
  double barrier_radius(int site);

  int kinds() const { return count(shapes_); }

  /// For each l.
  std::vector<Scalar> barrier_t(double radius, Scalar energy) const;

  /// The blocks from a cluster's centre to each of its sites, as [site][L][L']. They are NaN if the
  /// cluster has a pole at this energy.
  std::vector<Scalar> green(int kind, Scalar energy) const;

 private:
  struct Barrier {
    Vector3 position;
    double radius;
  };

  const NeighbourSearch& search_;
  Screening screening_;
  int lmax_;
  double unscreened_range_;
  StructureConstants free_space_;
  std::unordered_map<int, Cluster> clusters_;
  std::unordered_map<int, double> radii_;
  std::map<long long, double> distinct_radii_;
  std::map<std::vector<long long>, int> kind_of_shape_;
  std::vector<std::vector<Barrier>> shapes_;
};

}  // namespace kokkr::detail
