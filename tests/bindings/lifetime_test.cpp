// Each case runs in a child process, in which Kokkos has not yet started.
#include <complex>
#include <cstdlib>

#include <Kokkos_Core.hpp>
#include <gtest/gtest.h>

#include <kokkr/bindings/kokkr.h>

namespace kokkr::test {
namespace {

/// Makes a solver if there is none, and says whether it solves 2 x = 1.
bool solves(kokkr_solver*& solver) {
  const int row_start[] = {0, 1};
  const kokkr_pattern one{2, row_start, 1, row_start};
  if (solver == nullptr) kokkr_create(&solver, 1, 1, 1, 1, &one, &one, &one, 0);
  std::complex<double> values[] = {2, 1, 0};
  return kokkr_solve_z(solver, values, values + 1, values + 2) == KOKKR_SUCCESS &&
         std::abs(values[2] - 0.5) < 1e-9;
}

bool leaves_the_callers_kokkos() {
  Kokkos::initialize();
  kokkr_solver* solver = nullptr;
  const bool before = solves(solver) && kokkr_finalize() == KOKKR_SUCCESS &&
                      Kokkos::is_initialized() && solves(solver);
  Kokkos::finalize();
  return before && !solves(solver) && kokkr_destroy(solver) == KOKKR_SUCCESS;
}

bool ends_its_own_kokkos() {
  kokkr_solver* first = nullptr;
  kokkr_solver* second = nullptr;
  return solves(first) && kokkr_finalize() == KOKKR_SUCCESS && !Kokkos::is_initialized() &&
         !solves(second) && kokkr_finalize() == KOKKR_SUCCESS;
}

TEST(Lifetime, TheCallersKokkosIsLeftToTheCaller) {
  EXPECT_EXIT(std::exit(leaves_the_callers_kokkos() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(Lifetime, ItsOwnKokkosEndsOnce) {
  EXPECT_EXIT(std::exit(ends_its_own_kokkos() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(Lifetime, AProgramMayEndWithALivingSolver) {
  kokkr_solver* solver = nullptr;
  EXPECT_EXIT(std::exit(solves(solver) ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace kokkr::test
