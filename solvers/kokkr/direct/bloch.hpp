// The Dyson equation of a small cell, solved by an LU factorisation at each k and averaged over a
// mesh:
//   G(k) = (1 - G_0(k) t)^-1 G_0(k),
// where G_0 is that of free space, or of the reference system with t - t_ref for t. Only k-points
// that differ by no symmetry are solved, and the rotations then give each block its symmetry.
#pragma once

#include <map>

#include <kokkr/direct/lattice_sum.hpp>
#include <kokkr/direct/mirrors.hpp>
#include <kokkr/material/symmetry.hpp>

namespace kokkr::detail {

/// G_ref of all sites' clusters, symmetrised, at the table's one energy. Keeps a reference to the
/// clusters.
BlochMatrix screened_matrix(const Geometry& geometry, ReferenceSystem& reference,
                            const BarrierTable& table, const ForEach& for_each);

struct MeshMean {
  std::vector<Scalar> green;         // [source][L][L']
  std::vector<Scalar> off_diagonal;  // [source][neighbour][L][L']
  double residual = 0;               // the worst, of one column at each k
};

class BlochSolver {
 public:
  /// Keeps a reference to the geometry.
  explicit BlochSolver(const Geometry& geometry);

  /// `t` has an entry for each row. `check` is called now and then, and may throw.
  MeshMean mean(const BlochMatrix& matrix, const std::vector<Scalar>& t, const KMesh& mesh,
                const ForEach& for_each, const std::function<void()>& check);

  /// The same from a device that has been given the sum's cell, if that `takes` it.
  MeshMean mean(DenseSolver& device, const LatticeSum& sum, const std::vector<Scalar>& t,
                const KMesh& mesh, const ForEach& for_each, const std::function<void()>& check);
  bool takes(const DenseSolver& device, const LatticeSum& sum) const;

  /// G_LL of each source at one k, as [source][L].
  std::vector<Scalar> diagonal_at(const BlochMatrix& matrix, const std::vector<Scalar>& t,
                                  const Vector3& k) const;

  double flops = 0;  // of the factorisations and their solves

 private:
  struct ReducedMesh {
    std::vector<KPoint> points;
    std::vector<int> rotations;  // that keep it
  };

  const ReducedMesh& reduced(const KMesh& mesh);
  MeshMean zero() const;
  double flops_at_one_k() const;
  int most_systems(const DenseSolver& device, const LatticeSum& sum) const;
  /// Adds what symmetry has spared.
  MeshMean completed(MeshMean sum, const ReducedMesh& mesh) const;
  /// Whether it takes `OwnBlocks` in place of whole columns.
  bool embeds() const;
  /// Adds to the blocks of `columns_` and to those of `pairs_`.
  void add_point(const BlochMatrix& matrix, const std::vector<Scalar>& t, const KPoint& point,
                 const ForEach& for_each, MeshMean& sum) const;
  /// `images` tells for each rotation, and for each wanted block, which of `blocks` that becomes.
  std::vector<Scalar> symmetrised(const std::vector<Scalar>& blocks,
                                  const std::vector<std::vector<int>>& images,
                                  const ReducedMesh& mesh) const;
  void add_images(const Rotation& rotation, std::map<std::pair<int, Image>, int>& numbers);

  const Geometry& geometry_;
  std::size_t size_;  // of a block
  Mirrors mirrors_;
  std::vector<Rotation> rotations_;
  std::vector<std::vector<double>> turned_harmonics_;  // for each
  std::vector<int> columns_;    // the sites that are solved for: the sources and their images
  std::vector<int> column_of_;  // each site
  std::vector<std::pair<int, Image>> pairs_;  // of the off-diagonal blocks: a column and an atom
  std::vector<std::vector<int>> turned_sources_, turned_pairs_;  // see `symmetrised`
  std::map<KMesh, ReducedMesh> meshes_;
};

}  // namespace kokkr::detail
