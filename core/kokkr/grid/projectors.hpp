// The separable part of a Hamiltonian, sampled on the points of a grid.
#pragma once

#include <functional>

#include <kokkr/states/couplings.hpp>
#include <kokkr/states/sparse_rows.hpp>

namespace kokkr::detail {

/// How a batch holds the values on the potential's grid.
struct StoredPoints {
  /// Of a place that may lie beyond a free box; -1 if this rank does not have it.
  std::function<int(const Index3& at)> number;
  bool with_bloch_phase;
};

class Projectors {
 public:
  Projectors(const HamiltonianProblem& problem, const Vector3& k, const StoredPoints& points);

  const Couplings& couplings() const { return couplings_; }

  /// Each row gives a part of one projector's overlap. They are short, to keep a GPU busy.
  const SparseRows& parts() const { return parts_; }

  /// Adds the projectors, with their coefficients, to the points.
  const SparseRows& spread() const { return spread_; }

  /// The sums of the parts; both are batches.
  std::vector<double> overlaps(const std::vector<double>& parts, int lanes) const;

 private:
  Couplings couplings_;
  SparseRows parts_, spread_;
  std::vector<int> projector_of_part_;
};

}  // namespace kokkr::detail
