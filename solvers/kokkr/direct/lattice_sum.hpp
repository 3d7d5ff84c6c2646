// The Green function of free space between the sites of a cell, summed over the lattice:
//   g^nm(k) = sum_T g(R_n + T - R_m) exp(-i k . T).
// It needs no screening, and so has no error of a cluster.
//
// In a crystal or a slab, Ewald's method splits each wave at a parameter eta, in
//   -i k h_l(k R) Y_L = -2 / sqrt(pi) (2 R / k)^l Y_L integral x^(2l) exp(E / 4 x^2 - R^2 x^2) dx.
// The part with x > eta is summed over the lattice, and the rest over the reciprocal lattice.
// Across a slab, that sum is an integral in closed form. A wire's waves, and any that Im E damps
// fast, are simply summed.
//
// Ham and Segall, Phys. Rev. 124, 1786 (1961); Kambe, Z. Naturforsch. 22a, 322 (1967).
#pragma once

#include <kokkr/kkr/reference.hpp>

namespace kokkr::detail {

/// Adds the cell's matrix at one k, which is given in reciprocal cell vectors, to zeros. The matrix
/// is by columns, and its index is site * block size + L.
using BlochMatrix = std::function<void(const Vector3& k, Scalar* matrix, const ForEach& for_each)>;

class LatticeSum {
 public:
  /// Keeps a reference to the geometry.
  LatticeSum(const Geometry& geometry, Scalar energy, const ForEach& for_each);

  /// A BlochMatrix.
  void operator()(const Vector3& k, Scalar* matrix, const ForEach& for_each) const;

  /// The same sum in the terms of a DenseSolver, which cannot integrate across a slab.
  bool suits_device() const { return eta_ == 0 || structure_.dimensions() == 3; }
  DenseCell as_dense(const std::vector<Scalar>& t, const ForEach& for_each) const;
  DensePoint as_dense(const Vector3& k) const;

  /// About how many waves it sums for each site, in real and in reciprocal space.
  static double terms(const Structure& structure, int lmax, Scalar energy);

 private:
  /// The waves that go out from one site, as far as they are summed in real space.
  struct Near {
    std::vector<Image> images;  // in the order of their cells
    std::vector<double> waves;  // [image][real, imaginary][L]
  };
  struct FarVector {
    Vector3 q;                // k + G
    std::array<int, 3> cell;  // G, in reciprocal cell vectors
  };
  /// The plane waves of one k.
  struct Far {
    std::vector<FarVector> vectors;
    std::vector<Scalar> phases;     // [vector][site]
    std::vector<double> harmonics;  // [vector][node][L]
    std::vector<Scalar> factors;    // [vector]
  };

  Near near_waves(int site) const;
  std::vector<Scalar> radial_factors(double distance) const;
  Scalar own_wave() const;
  void find_nodes();
  std::vector<FarVector> far_vectors(const Vector3& k) const;
  Scalar far_factor(const Vector3& vector) const;
  Far far_waves(const Vector3& k) const;
  void weights_across(const Vector3& vector, Scalar damping, double height, Scalar* weights) const;
  /// The first sets [site][real, imaginary][L], and the second adds to it.
  void set_far(const Far& far, int column, double* waves) const;
  void add_near(const Vector3& k, int column, double* waves) const;

  const Structure& structure_;
  const NeighbourSearch& search_;
  int lmax_;  // of the waves: twice that of the blocks
  Scalar energy_, k_;
  double eta_, range_, cutoff_;  // the last two in real and in reciprocal space
  Scalar growth_;                // that all plane waves have in common
  SolidHarmonics harmonics_;
  StructureConstants constants_;
  std::vector<Near> near_;
  // Across a slab, a polynomial is integrated from its values at some nodes.
  Vector3 normal_{0, 0, 0};
  std::vector<double> nodes_{0};
  std::vector<double> lagrange_;  // [node][power]
};

}  // namespace kokkr::detail
