#include <kokkr/eigen/resolution.hpp>

namespace kokkr::detail {
namespace {

using Levels = std::vector<double>;

/// `measure` gives a number for each state of a batch.
Levels of_all_states(const Lowest& lowest, StateSpace& space,
                     const std::function<PerState(const double*)>& measure) {
  Levels values;
  space.for_each({{lowest.states, StateSpace::Use::read}}, [&](int /*batch*/, const auto& at) {
    for (const Scalar value : measure(at[0])) values.push_back(value.real());
  });
  values.resize(lowest.report.values.size());
  return values;
}

/// How the levels move, in first order, with differences of another order.
Levels grid_errors(HamiltonianProblem problem, const Vector3& k, const Lowest& lowest,
                   StateSpace& space, const StateSetting& setting) {
  problem.order = problem.order <= 8 ? problem.order + 4 : 8;
  const std::unique_ptr<Basis> basis = grid_basis(problem, k, setting.world);
  const std::unique_ptr<Hamiltonian> other = basis->hamiltonian(space.layout(), setting);
  Levels errors = of_all_states(lowest, space, [&](const double* batch) {
    other->apply(batch, space.work(0));
    return space.dots(batch, space.work(0), nullptr);
  });
  for (int state = 0; state < count(errors); ++state) errors[state] -= lowest.report.values[state];
  return errors;
}

/// What lies beyond the cutoff is about as much as the kinetic energy just below it.
Levels wave_errors(double cutoff, std::vector<double> kinetic, const Lowest& lowest,
                   StateSpace& space) {
  for (double& energy : kinetic) energy = energy > 0.75 * cutoff ? energy : 0;
  const std::shared_ptr<double> rim = space.field(kinetic);
  return of_all_states(lowest, space,
                       [&](const double* batch) { return space.dots(batch, batch, rim.get()); });
}

/// The error of these wavelets goes as T (k h)^14, for a kinetic energy T = k^2. The factor is that
/// of an oscillator's ground state.
Levels wavelet_errors(const Field& potential, const Lowest& lowest, StateSpace& space,
                      Hamiltonian& hamiltonian, Communicator& world) {
  const Box& box = potential.box;
  Levels errors = of_all_states(lowest, space, [&](const double* batch) {
    std::vector<double> means(space.layout().width);
    hamiltonian.sample(batch, [&](int state, const Index3& at, Scalar value) {
      if (box.holds(at)) means[state] += std::norm(value) * potential.values[box.index(at)];
    });
    means = world.reduce(std::move(means), Reduction::sum);
    return PerState(means.begin(), means.end());
  });
  const double unit = box.metric(0, 0) + box.metric(1, 1) + box.metric(2, 2);
  for (int state = 0; state < count(errors); ++state) {
    const double kinetic = lowest.report.values[state] - errors[state];
    errors[state] = kinetic * std::min(1.0, std::pow(kinetic / unit, 7) / 10);
  }
  return errors;
}

}  // namespace

double resolution_error(const HamiltonianProblem& problem, const Vector3& k, const Basis& basis,
                        const Lowest& lowest, StateSpace& space, Hamiltonian& hamiltonian,
                        const StateSetting& setting) {
  using Kind = HamiltonianProblem::Kind;
  const Levels errors =
      problem.kind == Kind::grid ? grid_errors(problem, k, lowest, space, setting)
      : problem.kind == Kind::wavelets
          ? wavelet_errors(problem.potential, lowest, space, hamiltonian, setting.world)
          : wave_errors(problem.cutoff, basis.kinetic().value(), lowest, space);
  const std::vector<double>& potential = problem.potential.values;
  const double floor = *std::min_element(potential.begin(), potential.end());
  double largest = 0;
  for (int state = 0; state < count(errors); ++state)
    largest = std::max(
        largest, std::abs(errors[state]) / (std::abs(lowest.report.values[state] - floor) + 1e-3));
  return largest;
}

}  // namespace kokkr::detail
