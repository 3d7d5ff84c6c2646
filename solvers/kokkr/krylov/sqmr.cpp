// QMR for complex symmetric A: conjugate gradients in the bilinear form x^T y, smoothed. One
// application and 12 passes over a vector per iteration.
//
// Freund, SIAM J. Sci. Stat. Comput. 13, 425 (1992), doi:10.1137/0913023.
#include <kokkr/krylov/workspace.hpp>

namespace kokkr::detail {

/// Reads p, w; writes w.
///   w -= alpha p,   rho = w . w
template <class Real>
struct SqmrDescent : PlainStep<Real, 3> {
  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int column) const {
    const auto alpha = this->coefficients(column).alpha;
    return [s = this, alpha](const auto& here, auto& sum) {
      const auto w = here.load(s->w) - alpha * here.load(s->p);
      sum.add(0, squared_norm(w));
      sum.add(1, w * w);
      here.store(s->w, w);
    };
  }
};

/// Reads w, u, p, d, x; writes all but w.
///   smooth along u,   u = w + beta u,   p = A w + beta p,   sigma = u . p
template <class Real>
struct SqmrTurn : ProductStep<Real, 2> {
  static constexpr bool is_frequent = true;

  KOKKOS_FUNCTION Upcoming<Real> upcoming() const { return {{this->u, this->p, this->d, this->x}}; }
  KOKKOS_FUNCTION float norm_of_factor(int column) const { return this->recurrences[column].norm; }

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int column) const {
    const auto c = this->coefficients(column);
    return [s = this, c](const auto& here, const auto& a_w, auto& sum) {
      const auto old_u = here.load(s->u);
      const auto gap = here.load(s->d) + c.alpha * old_u;
      const auto x = here.load(s->x) + c.take[0] * gap;
      const auto u = here.load(s->w) + c.beta * old_u;
      const auto p = a_w + c.beta * here.load(s->p);
      sum.add(0, u * p);
      here.store(s->x, x);
      here.store(s->d, c.keep[0] * gap);
      here.store(s->u, u);
      here.store(s->p, p);
    };
  }
};

template <class Real, class Space>
void Sqmr<Real, Space>::descend(Workspace<Real, Space>& workspace) {
  workspace.run("kokkr::sqmr::descend", SqmrDescent<Real>{{workspace.state()}}, nullptr,
                Smooth<Real, 1>{workspace.columns()});
}

template <class Real, class Space>
void Sqmr<Real, Space>::turn(Workspace<Real, Space>& workspace) {
  workspace.run("kokkr::sqmr::turn", SqmrTurn<Real>{{workspace.state()}}, &workspace.directions->w,
                ChooseStep<Real>{workspace.columns()});
}

KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, struct Sqmr)

}  // namespace kokkr::detail
