// The reference system of screened KKR: a repulsive barrier on every site. Its Green function
// decays so fast that a column follows from the small cluster around that column's site,
//   (1 - g t_ref) G_ref = g,
// where g is the Green function of free space. It depends on geometry and energy, and on no
// potential.
//
// Zeller et al., Phys. Rev. B 52, 8807 (1995).
#pragma once

#include <memory>
#include <vector>

#include <kokkr/kkr/clusters.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {

/// The Green function of free space between two sites, expanded in spherical waves:
///   g_LL'(R) = -4 pi i k sum_L'' i^(l - l' + l'') C_LL'L'' h_l''(k |R|) Y_L''(R).
class StructureConstants {
 public:
  explicit StructureConstants(int lmax);

  /// The block [L][L'] for the separation R = row site - column site, which is not zero.
  std::vector<Scalar> operator()(Scalar energy, const Vector3& separation) const;

  /// Adds the block that belongs to the `waves` -4 pi i k h_l'' Y_L'', or to a sum of them.
  void add(const Scalar* waves, Scalar* block, std::size_t row_stride,
           std::size_t column_stride) const;

 private:
  int lmax_;
  std::vector<Gaunt> terms_;  // times the power of i
};

using SharedValues = std::shared_ptr<const std::vector<Scalar>>;

class ReferenceSystem {
 public:
  /// It keeps up to `cache_bytes` of what it has solved, and references to its arguments.
  ReferenceSystem(const Clusters& clusters, const GreenOptions& options, double cache_bytes)
      : clusters_(clusters), options_(options), free_space_(options.lmax), room_(cache_bytes) {}

  /// For each shape of cluster, and then each energy: the blocks from the cluster's centre to each
  /// of its sites, as [site][L][L']. They are NaN if the cluster has a pole at that energy.
  std::vector<SharedValues> green(const std::vector<int>& shapes,
                                  const std::vector<Scalar>& energies, const ForEach& for_each);

  /// For each l.
  std::vector<Scalar> t_of(const Barrier& barrier, Scalar energy) const;

  /// The same for the barrier at a cluster's centre.
  std::vector<Scalar> t(int shape, Scalar energy) const {
    return t_of(clusters_.barriers(shape)[0], energy);
  }

  const Clusters& clusters() const { return clusters_; }
  int lmax() const { return options_.lmax; }

  /// Makes room, by forgetting all other energies.
  void keep_only(const std::vector<Scalar>& energies);

  double solved_clusters = 0;  // for whoever counts them

 private:
  using EnergyKey = std::pair<double, double>;

  std::vector<Scalar> cluster_matrix(const std::vector<Barrier>& barriers, Scalar energy) const;
  std::vector<Scalar> solve_cluster(const std::vector<Barrier>& barriers, Scalar energy) const;

  const Clusters& clusters_;
  const GreenOptions& options_;
  StructureConstants free_space_;
  std::map<std::pair<EnergyKey, int>, SharedValues> kept_;  // by energy and shape
  double room_;
};

}  // namespace kokkr::detail
