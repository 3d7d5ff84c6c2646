
#include <kokkr/base/error.hpp>
#include <kokkr/block/product.hpp>
#include <kokkr/block/sweep.hpp>

namespace kokkr {
namespace detail {

template <class Real>
struct StoreProduct {
  static constexpr bool multiplies = true;
  static constexpr bool is_frequent = std::is_same_v<Real, double>;
  static constexpr int sums = 0;
  Real* y;

  KOKKOS_FUNCTION static bool active(int /*column*/) { return true; }
  KOKKOS_FUNCTION Upcoming<Real> upcoming() const { return {{y}}; }
  KOKKOS_FUNCTION auto on_column(const Task& /*task*/, int /*column*/) const {
    return
        [this](const auto& place, const auto& product, auto& /*sums*/) { place.store(y, product); };
  }
};

}  // namespace detail

using detail::Access;

template <class Real, class Space>
Product<Real, Space>::Product(const Space& space, const BlockMatrix<Real, Space>& a,
                              const BlockVector<Real, Space>& x, const PlanOptions& options)
    : plan_(std::make_shared<detail::Plan<Real, Space>>(space, &Access::shape(a), Access::shape(x),
                                                        options)) {}

template <class Real, class Space>
void Product<Real, Space>::apply(const Space& space, const BlockMatrix<Real, Space>& a,
                                 const BlockVector<Real, Space>& x,
                                 BlockVector<Real, Space>& y) const {
  detail::require_as_planned(*plan_->matrix, Access::shape(a));
  detail::require_as_planned(plan_->vector, Access::shape(x), "X");
  detail::require_as_planned(plan_->vector, Access::shape(y), "Y");
  if (&Access::shape(x) == &Access::shape(y)) throw InputError("Y = A X cannot overwrite X");
  const detail::Factors<Real> factors{Access::storage(a).data(), Access::storage(x).data()};
  detail::sweep(space, "kokkr::apply", plan_->tile, detail::tile_input(*plan_, factors),
                detail::StoreProduct<Real>{Access::storage(y).data()});
}

template <class Real, class Space>
Tile Product<Real, Space>::tile() const {
  return plan_->tile;
}

template <class Real, class Space>
double Product<Real, Space>::flops() const {
  return std::accumulate(plan_->flops.begin(), plan_->flops.end(), 0.0);
}

KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, class Product)

}  // namespace kokkr
