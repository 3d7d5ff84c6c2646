// H = -laplace + V on a grid, as a matrix-free operator.
#pragma once

#include <array>
#include <complex>
#include <functional>
#include <memory>
#include <vector>

#include <kokkr/base/error.hpp>
#include <kokkr/block/vector.hpp>

namespace kokkr {

struct Grid {
  std::array<int, 3> points{1, 1, 1};  ///< along an axis with one point, nothing varies
  std::array<double, 3> spacing{1, 1, 1};
  bool periodic = true;  ///< or else all values vanish beyond the points
  int order = 8;         ///< of the differences: 2, 4, up to 12
};

/// In Kokkos' default execution space. Points are counted with the last axis fastest.
class GridHamiltonian {
 public:
  using Space = Kokkos::DefaultExecutionSpace;
  using Operator =
      std::function<void(const Space& space, const BlockVector<>& x, BlockVector<>& y)>;

  /// `potential` has a value for each point.
  GridHamiltonian(const Grid& grid, const std::vector<double>& potential);

  /// Zero, with up to 64 columns. Its values on the host are [point][column].
  BlockVector<> vector(const Space& space, int columns) const;

  /// y = H x and y = (energy - H) x, for such vectors. Both may outlive this object.
  Operator hamiltonian() const;
  Operator energy_minus_hamiltonian(std::complex<double> energy) const;

 private:
  struct Parts;
  Operator combination(std::complex<double> of_one, double of_hamiltonian) const;

  std::shared_ptr<Parts> parts_;
};

}  // namespace kokkr
