// The separable part of a Hamiltonian, sampled on a rank's points.
#pragma once

#include <kokkr/grid/domain.hpp>
#include <kokkr/states/sparse_rows.hpp>
#include <kokkr/states/state_layout.hpp>

namespace kokkr::detail {

class Projectors {
 public:
  Projectors(const GridProblem& problem, const Domain& domain, const Vector3& k, int rank);

  /// The same on all ranks.
  int size() const { return size_; }

  /// Each row gives a part of one projector's overlap. They are short, to keep a GPU busy.
  const SparseRows& parts() const { return parts_; }

  /// Adds the projectors, with their coefficients, to the points.
  const SparseRows& spread() const { return spread_; }

  /// From this rank's parts; both are batches. Collective.
  std::vector<double> coefficients(const std::vector<double>& parts, int lanes,
                                   Communicator& world) const;

 private:
  struct Coupling {
    int row, column;
    double strength;
  };
  using Samples = std::map<int, Scalar>;  // by point

  void add_projector(const Samples& samples, std::map<int, Samples>& by_point);

  int size_ = 0;
  SparseRows parts_, spread_;
  std::vector<int> projector_of_part_;
  std::vector<Coupling> couplings_;
};

}  // namespace kokkr::detail
