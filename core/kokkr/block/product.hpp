// The truncated product Y = A X.
#pragma once

#include <memory>

#include <kokkr/block/matrix.hpp>
#include <kokkr/block/plan_options.hpp>
#include <kokkr/block/vector.hpp>

namespace kokkr {
namespace detail {
template <class Real, class Space>
struct Plan;
}

/// Multiplies each source of X by the principal submatrix of A on that source's zone.
template <class Real = double, class Space = Kokkos::DefaultExecutionSpace>
class Product {
 public:
  /// Plans for the shapes of `a` and `x`; their values play no part.
  Product(const Space& space, const BlockMatrix<Real, Space>& a, const BlockVector<Real, Space>& x,
          const PlanOptions& options = {});

  /// Queues the product on `space` and does not wait. `y` has the shape of `x`, and is not `x`.
  void apply(const Space& space, const BlockMatrix<Real, Space>& a,
             const BlockVector<Real, Space>& x, BlockVector<Real, Space>& y) const;

  Tile tile() const;

  /// Of one application, counting eight per complex multiply-add.
  double flops() const;

 private:
  std::shared_ptr<const detail::Plan<Real, Space>> plan_;
};

}  // namespace kokkr
