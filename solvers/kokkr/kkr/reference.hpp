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

/// A cluster at an energy.
struct Screened {
  /// The blocks from its centre to each of its sites, as [site][L][L']. They are NaN if it has a
  /// pole at that energy.
  SharedValues green;
  /// The squares of the blocks to the sites just outside, summed for each [l][l']. Perfect
  /// screening would leave none.
  std::vector<double> leak;
};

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

  /// For each of the table's shapes, and then each energy.
  std::vector<Screened> screen(const BarrierTable& table, const ForEach& for_each);

  const GreenOptions& options() const { return options_; }
  const Clusters& clusters() const { return clusters_; }
  bool has_device() const { return device_ != nullptr; }
  int lmax() const { return options_.lmax; }

  /// Makes room, by forgetting all other energies.
  void keep_only(const std::vector<Scalar>& energies);

  double solved_clusters = 0;  // for whoever counts them

 private:
  using EnergyKey = std::pair<double, double>;

  /// A cluster at an energy, and where its results go.
  struct Wanted {
    const ClusterShape* shape;
    int energy;
    Screened* screened;
  };

  /// Leaves what it cannot solve.
  void solve_on_device(std::vector<Wanted> all, const BarrierTable& table,
                       const ForEach& for_each) const;
  /// Takes what is left.
  void solve_on_host(std::vector<Wanted> all, const BarrierTable& table,
                     const ForEach& for_each) const;
  Screened solve_cluster(const Wanted& one, const BarrierTable& table) const;
  int scatterers(const ClusterShape& shape) const {
    return options_.screening.is_off() ? 1 : count(shape.barriers);
  }

  const Clusters& clusters_;
  const GreenOptions& options_;
  StructureConstants free_space_;
  DenseSolver* device_;
  std::map<std::pair<EnergyKey, int>, Screened> kept_;  // by energy and shape
  double room_;
};

}  // namespace kokkr::detail
