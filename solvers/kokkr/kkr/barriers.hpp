// How the barriers of the reference system scatter.
#pragma once

#include <kokkr/kkr/clusters.hpp>

namespace kokkr::detail {

/// Of some shapes of cluster. A barrier lies in many of them, and is solved once.
class BarrierTable {
 public:
  BarrierTable(const Clusters& clusters, std::vector<int> shapes, std::vector<Scalar> energies,
               const ForEach& for_each);

  const std::vector<int>& shapes() const { return shapes_; }
  const std::vector<Scalar>& energies() const { return energies_; }

  /// For each l, at the energy with this index.
  const std::vector<Scalar>& t(const Barrier& barrier, int energy) const;

  /// For each barrier and L.
  std::vector<Scalar> t_of_rows(const std::vector<Barrier>& barriers, int energy) const;

 private:
  std::vector<int> shapes_;
  std::vector<Scalar> energies_;
  std::vector<double> radii_;           // ascending
  std::vector<std::vector<Scalar>> t_;  // [energy][radius]
};

/// Fits now what a BarrierTable would else fit for the `chosen` energies, if anything.
void fit_barriers(const Geometry& geometry, const Screening& screening,
                  const std::vector<Scalar>& energies, const std::vector<int>& chosen);

}  // namespace kokkr::detail
