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

#include <kokkr/dense/dense_solver.hpp>
#include <kokkr/kkr/barriers.hpp>
#include <kokkr/kkr/structure_constants.hpp>

namespace kokkr::detail {

using SharedValues = std::shared_ptr<const std::vector<Scalar>>;

class ReferenceSystem {
 public:
  /// It keeps up to `cache_bytes` of what it has solved, and references to its arguments. Without a
  /// `device`, LAPACK solves the clusters.
  ReferenceSystem(const Clusters& clusters, const GreenOptions& options, double cache_bytes,
                  DenseSolver* device = nullptr)
      : clusters_(clusters),
        options_(options),
        free_space_(options.lmax),
        device_(device),
        room_(cache_bytes) {}

  /// For each of the table's shapes, and then each energy: the blocks from the cluster's centre to
  /// each of its sites, as [site][L][L']. They are NaN if the cluster has a pole at that energy.
  std::vector<SharedValues> green(const BarrierTable& table, const ForEach& for_each);

  const GreenOptions& options() const { return options_; }
  const Clusters& clusters() const { return clusters_; }
  int lmax() const { return options_.lmax; }

  /// Makes room, by forgetting all other energies.
  void keep_only(const std::vector<Scalar>& energies);

  double solved_clusters = 0;  // for whoever counts them

 private:
  using EnergyKey = std::pair<double, double>;

  /// A cluster at an energy, and where its blocks go.
  struct Wanted {
    const std::vector<Barrier>* barriers;
    int energy;
    SharedValues* blocks;
  };

  /// Leaves what it cannot solve.
  void solve_on_device(std::vector<Wanted> all, const BarrierTable& table,
                       const ForEach& for_each) const;
  /// Takes what is left.
  void solve_on_host(std::vector<Wanted> all, const BarrierTable& table,
                     const ForEach& for_each) const;
  std::vector<Scalar> cluster_matrix(const std::vector<Barrier>& barriers,
                                     const std::vector<Scalar>& t, Scalar energy) const;
  std::vector<Scalar> solve_cluster(const std::vector<Barrier>& barriers,
                                    const std::vector<Scalar>& t, Scalar energy) const;

  const Clusters& clusters_;
  const GreenOptions& options_;
  StructureConstants free_space_;
  DenseSolver* device_;
  std::map<std::pair<EnergyKey, int>, SharedValues> kept_;  // by energy and shape
  double room_;
};

}  // namespace kokkr::detail
