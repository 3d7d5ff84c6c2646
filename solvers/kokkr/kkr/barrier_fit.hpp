// The barriers that screen a structure best: hard spheres with a radius of their own for each l.
//
// Any reference system gives the same Green function, but for what leaks out of its clusters. With
// the harmonics cut at lmax, a barrier of one radius leaks ten to a hundred times more than one
// whose higher l see a smaller sphere. Gauss-Newton steps find the radii at which the least leaks
// from a few sample clusters.
#pragma once

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::detail {

/// For each l, over half the distance from a site to its nearest neighbour.
using HardRadii = std::vector<double>;

/// For each l, of a site whose nearest neighbour is twice `touching` away.
std::vector<Scalar> t_of_hard_spheres(const HardRadii& radii, double touching, Scalar energy);

class BarrierFit {
 public:
  /// For clusters of up to so many sites around the first `atoms`.
  BarrierFit(const NeighbourSearch& search, int atoms, int lmax, int cluster_sites);

  /// They depend on the geometry and the energy alone, and on that without a jump.
  HardRadii at(Scalar energy);

  /// A guess of the norm of the waves that leave such a cluster, each l weighted by its t.
  double likely_leak(Scalar energy);

  struct Knot {
    HardRadii radii;
    double leak = HUGE_VAL;
  };

  struct Sample {
    std::vector<Vector3> places;   // the centre, the rest of its cluster, and some outside
    std::vector<double> touching;  // of those inside
  };

 private:
  const Knot& knot(int index);

  int lmax_;
  std::vector<Sample> samples_;
  double touching_ = 0;      // in the mean
  std::vector<Knot> knots_;  // at rising energies, as far as they were needed
};

}  // namespace kokkr::detail
