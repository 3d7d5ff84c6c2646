// The solver for callers whose values are in the host's memory, and who see no Kokkos.
#pragma once

#include <complex>
#include <memory>
#include <optional>
#include <vector>

#include <kokkr/block/shape.hpp>
#include <kokkr/krylov/options.hpp>

namespace kokkr::detail {

/// Runs on Kokkos' default space. If the sources do not all fit into its memory, they are solved in
/// batches, which each solve plans anew.
template <class Real>
class HostSolver {
 public:
  using Values = std::vector<std::complex<Real>>;  // [block][row][column]

  /// `batch_bytes` is by default what the free memory allows.
  HostSolver(const BlockPattern& a, const VectorShape& b, const VectorShape& x,
             std::optional<double> batch_bytes = {});
  HostSolver(const HostSolver&) = delete;
  HostSolver& operator=(const HostSolver&) = delete;
  ~HostSolver();

  int batches() const;

  void set_matrix(const Values& a);

  /// `x` may be empty unless it is a guess.
  SolveReport solve(const Values& b, Values& x, const SolveOptions& options);

 private:
  struct Device;
  std::unique_ptr<Device> device_;
};

}  // namespace kokkr::detail
