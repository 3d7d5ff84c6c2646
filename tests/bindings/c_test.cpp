#include <thread>

#include <gmock/gmock.h>

#include <kokkr/bindings/kokkr.h>

#include "support/caller.hpp"
#include "support/systems.hpp"

namespace kokkr::test {
namespace {

template <class Real>
struct CSystem {
  CSystem(const System& system, int flags)
      : a(system.a, flags & KOKKR_INDEX_FROM_ONE, (flags & KOKKR_COLUMN_MAJOR) != 0),
        b(system.b, flags & KOKKR_INDEX_FROM_ONE, (flags & KOKKR_COLUMN_MAJOR) != 0),
        x(system.x, flags & KOKKR_INDEX_FROM_ONE, (flags & KOKKR_COLUMN_MAJOR) != 0) {
    const auto view = [](const CallerBlocks<Real>& m) {
      return kokkr_pattern{count(m.row_start), m.row_start.data(), count(m.column),
                           m.column.data()};
    };
    const kokkr_pattern patterns[] = {view(a), view(b), view(x)};
    status =
        kokkr_create(&solver, system.x.pattern.rows(), system.x.pattern.columns(), system.x.rows,
                     system.x.columns, patterns, patterns + 1, patterns + 2, flags);
  }
  CSystem(const CSystem&) = delete;
  CSystem& operator=(const CSystem&) = delete;
  ~CSystem() { kokkr_destroy(solver); }

  int solve() {
    return (std::is_same_v<Real, float> ? kokkr_solve_c : kokkr_solve_z)(solver, a.reals(),
                                                                         b.reals(), x.reals());
  }

  CallerBlocks<Real> a, b, x;
  kokkr_solver* solver = nullptr;
  int status;
};

template <class Real>
void expect_dense_solution(unsigned seed, int flags, double tolerance) {
  const System system = any_system(seed);
  CSystem<Real> c(system, flags);
  ASSERT_EQ(c.status, KOKKR_SUCCESS) << kokkr_message();
  kokkr_set_tolerance(c.solver, tolerance);
  EXPECT_EQ(c.solve(), KOKKR_SUCCESS) << kokkr_message();
  const CallerBlocks<Real> expected(solved_blocks(system), 0, (flags & KOKKR_COLUMN_MAJOR) != 0);
  EXPECT_LT(distance(c.x.widened(), expected.widened()), 100 * tolerance) << seed;
}

void expect_refused(int status, const char* words) {
  EXPECT_EQ(status, KOKKR_INPUT_ERROR) << words;
  EXPECT_THAT(kokkr_message(), testing::HasSubstr(words));
}

TEST(CInterface, EqualsADenseSolveInEveryLayout) {
  for (int seed = 0; seed < 24; ++seed) {
    expect_dense_solution<double>(seed, seed % 4, 1e-11);
    expect_dense_solution<float>(seed, seed % 4 + KOKKR_SINGLE_PRECISION, 1e-5);
  }
}

TEST(CInterface, KeepsItsMatrixAndTakesAGuess) {
  CSystem<double> c(random_system(1, {6, 2, 3, 2}), KOKKR_COLUMN_MAJOR);
  ASSERT_EQ(c.solve(), KOKKR_SUCCESS);
  kokkr_set_use_guess(c.solver, 1);
  EXPECT_EQ(kokkr_solve_z(c.solver, nullptr, c.b.reals(), c.x.reals()), KOKKR_SUCCESS);
  std::vector<int> iterations(4, -1);
  kokkr_get_results(c.solver, nullptr, iterations.data(), nullptr);
  EXPECT_THAT(iterations, testing::Each(0));
}

TEST(CInterface, ReportsEachColumn) {
  CSystem<double> c(dense_system({{1, 0}, {0, 0}}, {{1, 0}, {0, 1}}), 0);
  EXPECT_EQ(c.solve(), KOKKR_NOT_CONVERGED);
  EXPECT_THAT(kokkr_message(), testing::StartsWith("1 of 2 columns did not converge"));
  int outcome[2];
  double residual[2];
  EXPECT_EQ(kokkr_get_results(c.solver, outcome, nullptr, residual), KOKKR_SUCCESS);
  EXPECT_THAT(outcome, testing::ElementsAre(KOKKR_CONVERGED, KOKKR_BREAKDOWN));
  EXPECT_DOUBLE_EQ(residual[1], 1);
  EXPECT_STREQ(kokkr_message(), "");
}

TEST(CInterface, RefusesMisuse) {
  System system = random_system(1, {});
  CSystem<double> c(system, 0);
  expect_refused(kokkr_get_results(c.solver, nullptr, nullptr, nullptr), "no solve");
  expect_refused(kokkr_solve_z(c.solver, nullptr, c.b.reals(), c.x.reals()), "A is null");
  expect_refused(kokkr_solve_c(c.solver, c.a.reals(), c.b.reals(), c.x.reals()),
                 "for double precision");
  expect_refused(kokkr_set_tolerance(nullptr, 1), "the solver is null");
  expect_refused(kokkr_set_tolerance(c.solver, std::nan("")), "must be positive");
  expect_refused(kokkr_set_method(c.solver, 3), "not known");
  std::thread([&] { expect_refused(c.solve(), "one thread"); }).join();
  kokkr_set_method(c.solver, KOKKR_SQMR);
  expect_refused(c.solve(), "sqmr needs");

  kokkr_solver* solver = c.solver;
  expect_refused(kokkr_create(&solver, 1, 1, 1, 1, nullptr, nullptr, nullptr, 0),
                 "A's pattern: it is null");
  EXPECT_EQ(solver, nullptr);
  std::swap(system.b, system.x);
  const CSystem<double> outside(system, 0);
  expect_refused(outside.status, "where X has none");
}

}  // namespace
}  // namespace kokkr::test
