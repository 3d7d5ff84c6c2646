// The Green function (E - H)^-1 at the middle of a chain of atoms, for several energies.
#include <complex>
#include <cstdio>
#include <exception>
#include <vector>

#include <kokkr/krylov/solver.hpp>

namespace {

using Complex = std::complex<double>;
constexpr int sites = 401;
constexpr int middle = sites / 2;

kokkr::BlockPattern chain_pattern() {
  std::vector<int> row_start{0};
  std::vector<int> column;
  for (int site = 0; site < sites; ++site) {
    column.push_back(site);
    if (site > 0) column.push_back(site - 1);
    if (site + 1 < sites) column.push_back(site + 1);
    row_start.push_back(static_cast<int>(column.size()));
  }
  return {sites, sites, row_start, column};
}

bool solve_chain() {
  const Kokkos::DefaultExecutionSpace space;
  std::vector<int> source_start(middle + 2);
  source_start.back() = 1;

  kokkr::BlockMatrix<> a(space, chain_pattern(), 1);
  kokkr::BlockVector<> b(space, {sites, 1, source_start, {0}}, 1, 1);
  kokkr::BlockVector<> x(space, kokkr::BlockPattern::dense(sites, 1), 1, 1);
  b.assign(space, {1});

  kokkr::Solver solver(space, a, x);  // plans and allocates, once
  kokkr::SolveOptions options;
  options.tolerance = 1e-10;

  for (const Complex energy : {Complex(0, 0.3), Complex(1, 0.3), Complex(2, 0.3)}) {
    std::vector<Complex> values(a.pattern().blocks(), -1);
    for (int site = 0; site < sites; ++site) values[a.pattern().row_start()[site]] = energy;
    a.assign(space, values);

    if (!solver.solve(a, b, x, options).converged()) return false;

    const Complex green = x.to_host(space)[middle];
    std::printf("G(%g%+gi) = %.8f%+.8fi\n", energy.real(), energy.imag(), green.real(),
                green.imag());
    if (std::abs(green * std::sqrt(energy - 2.0) * std::sqrt(energy + 2.0) - 1.0) > 1e-8)
      return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return solve_chain() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
