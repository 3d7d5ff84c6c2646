// Solves A X = B, each source on its own zone.
#pragma once

#include <functional>
#include <memory>

#include <kokkr/base/error.hpp>
#include <kokkr/block/matrix.hpp>
#include <kokkr/block/plan_options.hpp>
#include <kokkr/block/vector.hpp>
#include <kokkr/krylov/options.hpp>

namespace kokkr {
namespace detail {
template <class Real, class Space>
class DeviceEngine;
}

/// A plan and its workspace, for any number of solves with the same shapes of A and X.
template <class Real = double, class Space = Kokkos::DefaultExecutionSpace>
class Solver {
 public:
  using Matrix = BlockMatrix<Real, Space>;
  using Vector = BlockVector<Real, Space>;
  /// Sets all of y = A x, by kernels on the given space. It must keep scalar columns apart.
  using Operator = std::function<void(const Space& space, const Vector& x, Vector& y)>;

  /// Plans for the shapes of `a` and `x`, and allocates six vectors. All work runs on `space`.
  Solver(const Space& space, const Matrix& a, const Vector& x, const PlanOptions& options = {});

  /// Plans for matrix-free operators only.
  Solver(const Space& space, const Vector& x, const PlanOptions& options = {});

  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// A function that sets y to roughly A^-1 x, linearly, for all later solves; an empty one removes
  /// it. It acts from the right, so the tolerance keeps its meaning. It takes two more vectors, and
  /// tfQMR.
  void set_preconditioner(Operator preconditioner);

  /// Returns when `x` is complete. B's blocks must lie within X's pattern. A column that did not
  /// converge holds the best iterate that was checked, and the report its true residual.
  [[nodiscard]] SolveReport solve(const Matrix& a, const Vector& b, Vector& x,
                                  const SolveOptions& options = {});
  [[nodiscard]] SolveReport solve(const Operator& a, const Vector& b, Vector& x,
                                  const SolveOptions& options = {});

 private:
  std::unique_ptr<detail::DeviceEngine<Real, Space>> engine_;
};

}  // namespace kokkr
