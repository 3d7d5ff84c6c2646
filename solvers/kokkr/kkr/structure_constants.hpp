// The Green function of free space between two sites, expanded in spherical waves:
//   g_LL'(R) = -4 pi i k sum_L'' i^(l - l' + l'') C_LL'L'' h_l''(k |R|) Y_L''(R).
#pragma once

#include <kokkr/math/harmonics.hpp>
#include <kokkr/math/small_matrix.hpp>

namespace kokkr::detail {

class StructureConstants {
 public:
  explicit StructureConstants(int lmax);

  /// The block [L][L'] for the separation R = row site - column site, which is not zero.
  std::vector<Scalar> operator()(Scalar energy, const Vector3& separation) const;

  /// From the first so many `sites` among the places to all. A site has no block to itself.
  SmallMatrix matrix(Scalar energy, const std::vector<Vector3>& places, int sites) const;

  /// Adds the block that belongs to the `waves` -4 pi i k h_l'' Y_L'', or to a sum of them.
  void add(const Scalar* waves, Scalar* block, std::size_t row_stride,
           std::size_t column_stride) const;

  /// In the order of the elements.
  const std::vector<Gaunt>& terms() const { return terms_; }

 private:
  int lmax_;
  std::vector<Gaunt> terms_;  // times the power of i
};

}  // namespace kokkr::detail
