// Reads a system in any of the formats of `kokkr solve`, and solves it with the library.
#include <cstdio>
#include <exception>

#include <kokkr/io/problem.hpp>
#include <kokkr/krylov/solver.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  kokkr::io::ProblemFiles files;
  files.problem = argc > 1 ? argv[1] : "small.mtx";
  const kokkr::io::Problem problem = kokkr::io::read_problem(files);
  const auto& system = problem.system;

  const Kokkos::DefaultExecutionSpace space;
  kokkr::BlockMatrix<> a(space, system.a.pattern, system.a.rows);
  kokkr::BlockVector<> b(space, system.b.pattern, system.b.rows, system.b.columns);
  kokkr::BlockVector<> x(space, system.x.pattern, system.x.rows, system.x.columns);
  a.assign(space, system.a.values);
  b.assign(space, system.b.values);

  const kokkr::SolveReport report = kokkr::Solver(space, a, x).solve(a, b, x);
  std::printf("residual %.1e\n", report.worst().residual);
  return report.converged() ? 0 : 3;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
