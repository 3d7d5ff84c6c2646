#include <kokkr/krylov/device_engine.hpp>
#include <kokkr/krylov/solver.hpp>
#include <kokkr/krylov/stopping.hpp>

namespace kokkr {
namespace {

template <class Real, class Space>
auto new_engine(const Space& space, const detail::Plan<Real, Space>& plan) {
  auto engine = detail::DeviceEngine<Real, Space>::make(space, plan);
  engine->reserve(detail::Rounding::never);
  return engine;
}

template <class Engine, class Operator, class Vector>
SolveReport bind_and_solve(Engine& engine, const Operator& a, const Vector& b, const Vector& x,
                           const SolveOptions& options) {
  const detail::Region region("kokkr::solve");
  engine.bind(a, b, x);
  SolveReport report = detail::check_and_solve(engine, options);
  engine.release();
  return report;
}

}  // namespace

using detail::Access;

template <class Real, class Space>
Solver<Real, Space>::Solver(const Space& space, const Matrix& a, const Vector& x,
                            const PlanOptions& options)
    : engine_(
          new_engine<Real, Space>(space, {space, &Access::shape(a), Access::shape(x), options})) {}

template <class Real, class Space>
Solver<Real, Space>::Solver(const Space& space, const Vector& x, const PlanOptions& options)
    : engine_(new_engine<Real, Space>(space, {space, nullptr, Access::shape(x), options})) {}

template <class Real, class Space>
Solver<Real, Space>::Solver(Solver&& other) noexcept = default;

template <class Real, class Space>
Solver<Real, Space>& Solver<Real, Space>::operator=(Solver&& other) noexcept = default;

template <class Real, class Space>
Solver<Real, Space>::~Solver() = default;

template <class Real, class Space>
void Solver<Real, Space>::set_preconditioner(Operator preconditioner) {
  engine_->set_preconditioner(std::move(preconditioner));
}

template <class Real, class Space>
SolveReport Solver<Real, Space>::solve(const Matrix& a, const Vector& b, Vector& x,
                                       const SolveOptions& options) {
  return bind_and_solve(*engine_, a, b, x, options);
}

template <class Real, class Space>
SolveReport Solver<Real, Space>::solve(const Operator& a, const Vector& b, Vector& x,
                                       const SolveOptions& options) {
  return bind_and_solve(*engine_, a, b, x, options);
}

KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, class Solver)

}  // namespace kokkr
