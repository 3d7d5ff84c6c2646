// Freund's transpose-free QMR in two sweeps per iteration.
//
// The usual form multiplies the directions u, which must be updated in passes of their own first.
// This one multiplies v and w, which are complete when the sweep before ends, and carries p = A u
// along by linearity. So every update sits in a product's epilogue: 16 passes over a vector.
//
// Freund, SIAM J. Sci. Comput. 14, 470 (1993), doi:10.1137/0914029.
#include <kokkr/krylov/workspace.hpp>

namespace kokkr::detail {

/// Both half steps. Reads v, p, w; writes p, w.
///   w -= alpha p,   p -= alpha A v,   w -= alpha p,   rho = shadow . w
template <class Real>
struct TfqmrDescent : ProductStep<Real, 4> {
  static constexpr bool is_frequent = std::is_same_v<Real, double>;

  KOKKOS_FUNCTION Upcoming<Real> upcoming() const { return {{this->p, this->w}}; }

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int column) const {
    const auto alpha = this->coefficients(column).alpha;
    const auto shadow = this->shadow(task, column);
    return [s = this, alpha, shadow](const auto& here, const auto& a_v, auto& sum) {
      const auto first_p = here.load(s->p);
      const auto first_w = here.load(s->w) - alpha * first_p;
      const auto p = first_p - alpha * a_v;
      const auto w = first_w - alpha * p;
      sum.add(0, squared_norm(first_w));
      sum.add(1, squared_norm(w));
      sum.add(2, shadow.at(here) * w);
      here.store(s->p, p);
      here.store(s->w, w);
    };
  }
};

/// Reads w, u, v, p, d, x; writes all but w.
///   smooth along u,   u -= alpha v,   smooth along u
///   u = w + beta u,   v = A w + beta (2 p + beta v),   p = A w + beta p,   sigma = shadow . v
template <class Real>
struct TfqmrTurn : ProductStep<Real, 2> {
  static constexpr bool is_frequent = std::is_same_v<Real, double>;

  KOKKOS_FUNCTION Upcoming<Real> upcoming() const {
    return {{this->u, this->v, this->p, this->d, this->iterate}};
  }

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& task, int column) const {
    const auto c = this->coefficients(column);
    const auto shadow = this->shadow(task, column);
    return [s = this, c, shadow](const auto& here, const auto& a_w, auto& sum) {
      const auto first_u = here.load(s->u);
      const auto old_v = here.load(s->v);
      const auto old_p = here.load(s->p);
      const auto second_u = first_u - c.alpha * old_v;
      const auto first_gap = here.load(s->d) + c.alpha * first_u;
      const auto second_gap = c.keep[0] * first_gap + c.alpha * second_u;
      const auto x = here.load(s->iterate) + (c.take[0] * first_gap + c.take[1] * second_gap);
      const auto u = here.load(s->w) + c.beta * second_u;
      const auto p = a_w + c.beta * old_p;
      const auto v = p + c.beta * (old_p + c.beta * old_v);
      sum.add(0, shadow.at(here) * v);
      here.store(s->iterate, x);
      here.store(s->d, c.keep[1] * second_gap);
      here.store(s->u, u);
      here.store(s->p, p);
      here.store(s->v, v);
    };
  }
};

template <class Real, class Space>
void Tfqmr<Real, Space>::descend(Workspace<Real, Space>& workspace) {
  workspace.recur("kokkr::tfqmr::descend", TfqmrDescent<Real>{{workspace.state()}},
                  &workspace.precondition(workspace.directions->v),
                  Smooth<Real, 2>{workspace.columns()});
}

template <class Real, class Space>
void Tfqmr<Real, Space>::turn(Workspace<Real, Space>& workspace) {
  workspace.recur("kokkr::tfqmr::turn", TfqmrTurn<Real>{{workspace.state()}},
                  &workspace.precondition(workspace.directions->w),
                  ChooseStep<Real>{workspace.columns(), false});
}

KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, struct Tfqmr)

}  // namespace kokkr::detail
