// QMR for complex symmetric A: conjugate gradients in the bilinear form x^T y, smoothed. The stored
// direction u, and with it X, may fall one iteration behind, and then take two at once. That leaves
// one application and 9.5 passes over a vector for each.
//
// Freund, SIAM J. Sci. Stat. Comput. 13, 425 (1992), doi:10.1137/0913023.
#include <kokkr/krylov/workspace.hpp>

namespace kokkr::detail {

/// Reads p, w; writes w.
///   w -= alpha p,   rho = w . w
template <class Real>
struct SqmrDescent : PlainStep<Real, 3> {
  static constexpr bool is_frequent = std::is_same_v<Real, float>;

  KOKKOS_FUNCTION Upcoming<Real> upcoming() const { return {{this->w, this->p}}; }

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int column) const {
    const Recurrence<Real>& own = this->recurrences[column];
    return [s = this, alpha = own.coefficients.alpha, packing = own.packing,
            next_packing = own.next_packing](const auto& here, auto& sum) {
      const auto w = here.load(s->w, packing) - alpha * here.load(s->p);
      sum.add(0, squared_norm(w));
      sum.add(1, w * w);
      here.store(s->w, w, next_packing);
    };
  }
};

/// What the residuals do not need.
template <class Value>
struct Trail {
  Value u, d, x;

  /// Smooths along u, and then u = w + beta u.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Trail after(const Coefficients<Real>& c, const Value& w) const {
    const Value gap = d + c.alpha * u;
    return {w + c.beta * u, c.keep[0] * gap, x + c.take[0] * gap};
  }

  template <class Place, class Real>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Place& here, const State<Real>& s) const {
    here.store(s.u, u);
    here.store(s.d, d);
    here.store(s.x, x);
  }
};

/// Reads w, p, u; writes p. If it catches up, it also reads and writes all the trail.
///   u = w + beta u,   p = A w + beta p,   sigma = u . p
/// In exact arithmetic sigma needs no u. But in single precision, w . p delays a solve by a fifth,
/// and w . (p + beta old p) + beta^2 old sigma by a twentieth.
template <class Real>
struct SqmrTurn : ProductStep<Real, 2> {
  static constexpr bool is_frequent = true;

  bool catches_up;

  KOKKOS_FUNCTION Upcoming<Real> upcoming() const {
    if (!catches_up) return {{this->p, this->u}};
    return {{this->p, this->u, this->d, this->x}};
  }
  KOKKOS_FUNCTION Packing packing_of_factor(int column) const {
    return this->recurrences[column].packing;
  }

  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int column) const {
    const Recurrence<Real>& own = this->recurrences[column];
    return [s = this, c = own.coefficients, earlier = own.earlier, packing = own.packing](
               const auto& here, const auto& a_w, auto& sum) {
      Trail<std::decay_t<decltype(a_w)>> trail{here.load(s->u), {}, {}};
      if (s->catches_up) trail = {trail.u, here.load(s->d), here.load(s->x)};
      const auto old_p = here.load(s->p);
      const auto w = here.load(s->w, packing);
      if (s->catches_up) {
        const auto earlier_w = w + c.alpha * old_p;
        trail = trail.after(earlier, earlier_w).after(c, w);
        trail.store(here, *s);
      } else {
        trail.u = w + c.beta * trail.u;
      }
      const auto p = a_w + c.beta * old_p;
      sum.add(0, trail.u * p);
      here.store(s->p, p);
    };
  }
};

/// For a column that has halted while it was behind.
template <class Real>
struct SqmrCatchUp : PlainStep<Real, 0> {
  KOKKOS_FORCEINLINE_FUNCTION auto on_column(const Task& /*task*/, int column) const {
    const Recurrence<Real>& own = this->recurrences[column];
    return
        [s = this, earlier = own.earlier, packing = own.packing](const auto& here, auto& /*sum*/) {
          auto w = here.load(s->w, packing);
          Trail<decltype(w)>{here.load(s->u), here.load(s->d), here.load(s->x)}
              .after(earlier, w)
              .store(here, *s);
        };
  }
};

template <class Real, class Space>
void Sqmr<Real, Space>::descend(Workspace<Real, Space>& workspace) {
  workspace.recur("kokkr::sqmr::descend", SqmrDescent<Real>{{workspace.state()}}, nullptr,
                  Smooth<Real, 1>{workspace.columns()});
}

template <class Real, class Space>
void Sqmr<Real, Space>::turn(Workspace<Real, Space>& workspace, bool catches_up) {
  workspace.recur("kokkr::sqmr::turn", SqmrTurn<Real>{{workspace.state()}, catches_up},
                  &workspace.directions->w, ChooseStep<Real>{workspace.columns(), !catches_up});
}

template <class Real, class Space>
void Sqmr<Real, Space>::catch_up(Workspace<Real, Space>& workspace) {
  workspace.run("kokkr::sqmr::catch_up", SqmrCatchUp<Real>{{workspace.state()}});
}

KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, struct Sqmr)

}  // namespace kokkr::detail
