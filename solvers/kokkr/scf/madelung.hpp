// The potential of the spheres' charges at each other's centres, V_i = 2 sum_j q_j / |R_i - R_j|.
//
// Ewald's method splits 1 / r. The short part is summed over neighbours, and the smooth one on a
// mesh by FFT. Along an axis that does not repeat, the mesh has room to spare and 1 / r is cut off,
// so that no image is felt.
//
// Essmann et al., J. Chem. Phys. 103, 8577 (1995), doi:10.1063/1.470117; Rozzi et al., Phys. Rev. B
// 73, 205119 (2006), doi:10.1103/PhysRevB.73.205119.
#pragma once

#include <kokkr/green/request.hpp>

namespace kokkr::detail {

class Madelung : NoCopy {
 public:
  /// The sites of a species must be equivalent. Keeps references to both.
  Madelung(const Sites& sites, const Setting& setting);

  /// From each species' excess of electrons, its potential. The cell must be neutral. Collective.
  std::vector<double> operator()(const std::vector<double>& charges) const;

 private:
  struct Term {
    int species;
    double weight;
  };

  void lay_mesh();
  void find_kernel();
  double coulomb(const Vector3& wave) const;
  template <class Visit>
  void visit_mesh(int site, const Visit& visit) const;

  const Structure& structure_;
  const Setting& setting_;
  std::vector<int> first_sites_;         // of each species
  std::vector<std::vector<Term>> near_;  // of every so many species, from this rank's on

  double alpha_ = 0;   // 0 if all is summed over neighbours
  double cutoff_ = 0;  // of 1 / r, along the axes that do not repeat
  Structure box_;
  Index3 counts_{};
  std::vector<double> kernel_;
  Fft fft_;
};

}  // namespace kokkr::detail
