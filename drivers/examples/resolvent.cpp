// The Green function (E - H)^-1 of an oscillator on a grid, by tfQMR with a matrix-free operator,
// and as the sum over its states.
#include <cstdio>
#include <exception>

#include <kokkr/eigen/eigensolver.hpp>
#include <kokkr/grid/hamiltonian.hpp>

namespace {

using Complex = std::complex<double>;
constexpr int side = 4;
constexpr int points = side * side * side;
constexpr int source = 21;

kokkr::GridHamiltonian oscillator() {
  std::vector<double> potential(points);
  for (int point = 0; point < points; ++point) {
    for (const int step : {point / side / side, point / side % side, point % side})
      potential[point] += (step - 1.5) * (step - 1.5);
  }
  return {{{side, side, side}, {1, 1, 1}, false}, potential};
}

bool compare() {
  const Kokkos::DefaultExecutionSpace space;
  const kokkr::GridHamiltonian h = oscillator();
  const Complex energy(5, 0.1);

  kokkr::BlockVector<> one = h.vector(space, 1);
  kokkr::BlockVector<> green = h.vector(space, 1);
  std::vector<Complex> values(points);
  values[source] = 1;
  one.assign(space, values);
  kokkr::Solver solver(space, green);
  if (!solver.solve(h.energy_minus_hamiltonian(energy), one, green).converged()) return false;

  kokkr::BlockVector<> states = h.vector(space, points);
  const kokkr::EigenReport levels = kokkr::lowest_states(space, h.hamiltonian(), states);
  values = states.to_host(space);
  Complex sum = 0;
  for (int n = 0; n < points; ++n)
    sum += std::norm(values[source * points + n]) / (energy - levels.values[n]);

  const Complex solved = green.to_host(space)[source];
  std::printf("tfQMR: %.8f%+.8fi, states: %.8f%+.8fi\n", solved.real(), solved.imag(), sum.real(),
              sum.imag());
  return levels.converged() && std::abs(solved - sum) < 1e-7;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return compare() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
