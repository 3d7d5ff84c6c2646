// The Dyson equation of a small cell, solved by an LU factorisation at each k and averaged over a
// mesh:
//   G(k) = (1 - G_0(k) t)^-1 G_0(k),
// where G_0 is that of free space, or of the reference system with t - t_ref for t. Only k-points
// that differ by no symmetry are solved, and the rotations then give each block its symmetry.
#pragma once

#include <map>

#include <kokkr/direct/lattice_sum.hpp>
#include <kokkr/material/symmetry.hpp>

namespace kokkr::detail {

/// G_ref of all sites' clusters, symmetrised. Keeps a reference to the clusters.
BlochMatrix screened_matrix(const Geometry& geometry, ReferenceSystem& reference, Scalar energy,
                            const ForEach& for_each);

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

  double flops = 0;  // of the factorisations and their solves

 private:
  struct ReducedMesh {
    std::vector<KPoint> points;
    std::vector<int> rotations;  // that keep it
  };

  const ReducedMesh& reduced(const KMesh& mesh);
  /// Adds to the blocks of `columns_` and to those of the neighbours.
  void add_point(const BlochMatrix& matrix, const std::vector<Scalar>& t, const KPoint& point,
                 const ForEach& for_each, MeshMean& sum) const;
  std::vector<Scalar> symmetrised(const std::vector<Scalar>& blocks, const ReducedMesh& mesh) const;

  const Geometry& geometry_;
  std::size_t size_;  // of a block
  std::vector<Rotation> rotations_;
  std::vector<std::vector<double>> turned_harmonics_;  // for each
  std::vector<int> columns_;       // the sites that are solved for: the sources and their images
  std::vector<int> column_of_;     // each site
  std::vector<Image> neighbours_;  // [source][neighbour]
  std::map<KMesh, ReducedMesh> meshes_;
};

}  // namespace kokkr::detail
