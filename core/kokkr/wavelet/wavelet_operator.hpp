// The Hamiltonian for whole states in scaling functions and wavelets.
#pragma once

#include <kokkr/grid/separable_part.hpp>
#include <kokkr/wavelet/convolver.hpp>
#include <kokkr/wavelet/wavelet_grid.hpp>

namespace kokkr::detail {

/// A state is the periodic factor of a Bloch state. In both functions `x` and `y` may be the same.
class WaveletOperator {
 public:
  /// Of the padded box, for each lane.
  static constexpr int most_arrays = 6;

  WaveletOperator(const HamiltonianProblem& problem, const WaveletGrid& grid, const Vector3& k,
                  const StateLayout& layout);

  void apply(const double* x, double* y) const;

  /// Shows the states' values in the padded box, and unless `y` is null, takes them back there.
  void visit(const double* x, double* y,
             const std::function<void(double* values, const StateLayout& layout)>& visit) const;

 private:
  using Values = Convolver::Values;
  using Filters = std::array<Filter, 3>;

  void plan_kinetic(const Box& box, const Vector3& k);

  /// To and from the scaling functions of the potential's grid.
  Values expand(const double* x) const;
  void compress(Values coefficients, double* y) const;

  Values apply_potential(Values coefficients) const;
  Values add_kinetic(Values coefficients, Values total) const;

  StateLayout padded_;
  bool has_wavelets_;
  Filter analysis_, synthesis_, to_coefficients_, to_values_;
  Filters second_{};
  std::vector<std::array<Filters, 2>> mixed_;  // on oblique axes: products of two sums
  std::optional<Filters> drift_;               // away from Gamma: 2 k . grad
  std::unique_ptr<Convolver> convolver_;
  Array<int, StateExecution> points_, functions_;  // of each function; of each point, or -1
  DeviceValues potential_;
  mutable Communicator alone_;
  SeparablePart projectors_;
};

}  // namespace kokkr::detail
