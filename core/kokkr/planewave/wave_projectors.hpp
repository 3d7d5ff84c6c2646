// The separable part of a Hamiltonian in plane waves, as two matrix products.
#pragma once

#include <kokkr/planewave/sphere.hpp>
#include <kokkr/states/couplings.hpp>
#include <kokkr/states/redistribution.hpp>

namespace kokkr::detail {

/// In the coefficient distribution, so that each rank holds only its waves of the projectors.
class WaveProjectors {
 public:
  WaveProjectors(const HamiltonianProblem& problem, const WaveSphere& sphere,
                 const StateLayout& layout, Communicator& world);

  /// Collective.
  void add(const double* x, double* y) const;

 private:
  Couplings couplings_;
  StateLayout layout_;
  Communicator& world_;
  int parts_;              // real, and away from Gamma imaginary
  DeviceValues values_;    // [wave][part][projector]
  DeviceValues products_;  // [part][projector][lane]
};

}  // namespace kokkr::detail
