// The two kernels of ultrasoft pseudopotentials, known from Quantum ESPRESSO as ADDUSDENS and NEWD.
#pragma once

#include <array>
#include <complex>
#include <memory>
#include <vector>

#include <kokkr/base/error.hpp>

namespace kokkr {

struct AugmentedSpecies {
  std::vector<std::array<double, 3>> positions;
  int projectors = 0;  ///< of each atom
  /// Q_ij(G), the cell's mean of Q_ij(r) exp(-i G . r), as [pair][G]. The pairs are those with
  /// i <= j, and j runs fastest.
  std::vector<std::complex<double>> functions;
};

/// Keeps the functions in the memory of Kokkos' default execution space. A field is
/// f(r) = sum f(G) exp(i G . r). The G may be one rank's share of them.
class Augmentation {
 public:
  using Field = std::vector<std::complex<double>>;

  /// For each species, real symmetric matrices as [atom][i][j].
  using Matrices = std::vector<std::vector<double>>;

  /// With `half_sphere`, each G but zero also stands for its opposite.
  Augmentation(double volume, const std::vector<std::array<double, 3>>& g,
               const std::vector<AugmentedSpecies>& species, bool half_sphere = false);

  /// The sum over the atoms and over i and j of occupations_ij Q_ij(G) exp(-i G . position).
  Field density(const Matrices& occupations) const;

  /// For each atom, the integrals of the potential times its Q_ij. They add to the bare D_ij.
  Matrices integrals(const Field& potential) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace kokkr
