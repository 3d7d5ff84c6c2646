// The solver as a program with kernels of its own uses it.
#include <kokkr/block/product.hpp>
#include <kokkr/krylov/solver.hpp>

#include "support/device.hpp"
#include "support/errors.hpp"
#include "support/upload.hpp"

namespace kokkr::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

/// y = (shift - second difference) x on a chain of 1 x 1 blocks.
struct Chain {
  BlockElements<double, Space> x, y;
  int sites;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t site) const {
    Kokkos::complex<double> sum = Kokkos::complex<double>(0.5, 0.3) * x.get(site, 0, 0);
    if (site > 0) sum -= x.get(site - 1, 0, 0);
    if (site + 1 < sites) sum -= x.get(site + 1, 0, 0);
    y.set(site, 0, 0, sum);
  }
};

TEST(MatrixFree, GivesTheGreenFunctionOfAChain) {
  constexpr int sites = 401;
  const Space space;
  std::vector<int> row_start(sites / 2 + 2);
  row_start.back() = 1;
  BlockVector<> b(space, BlockPattern(sites, 1, row_start, {0}), 1, 1);
  BlockVector<> x(space, BlockPattern::dense(sites, 1), 1, 1);
  b.assign(space, {1});
  const auto chain = [](const Space& on, const BlockVector<>& from, BlockVector<>& to) {
    Kokkos::parallel_for("kokkr::test", detail::Range<Space>(on, 0, sites),
                         Chain{from.elements(), to.elements(), sites});
  };
  Solver<> solver(space, x);
  const Scalar energy(0.5, 0.3);
  for (const Method method : {Method::tfqmr, Method::automatic}) {
    EXPECT_TRUE(solver.solve(chain, b, x, to_tolerance(1e-11, method)).converged());
    EXPECT_LT(std::abs(x.to_host(space)[sites / 2] -
                       1.0 / (std::sqrt(energy - 2.0) * std::sqrt(energy + 2.0))),
              1e-9);
  }
}

TEST(MatrixFree, AgreesWithTheBlockOperator) {
  const System system = random_system(1, {10, 3, 9, 5});
  Uploaded<> data(system);
  const Product<> product(data.space, data.a, data.x);
  Solver<> solver(data.space, data.a, data.x);
  const auto apply = [&](const Space& on, const BlockVector<>& from, BlockVector<>& to) {
    product.apply(on, data.a, from, to);
  };
  EXPECT_TRUE(solver.solve(apply, data.b, data.x, to_tolerance(1e-11)).converged());
  EXPECT_LT(distance(data.x_values(), plain_solution(system)), 1e-9);
}

TEST(Preconditioners, CutTheIterationsAndKeepTheTrueResidual) {
  // Columns of A that differ by six orders of magnitude, and a diagonal matrix that undoes it.
  System system = random_system(1, {10, 3, 6, 5});
  System scaling = system;
  const auto weight = [&](int block, int j) {
    return std::pow(10.0, (system.a.pattern.column()[block] + j) % 7);
  };
  scaling.a.values.assign(system.a.values.size(), 0);
  for (int row = 0; row < 10; ++row) {
    for (int block = system.a.pattern.row_start()[row];
         block < system.a.pattern.row_start()[row + 1]; ++block) {
      for (int k = 0; k < 36; ++k) system.a.values[36 * block + k] *= weight(block, k % 6);
      for (int j = 0; j < 6 && system.a.pattern.column()[block] == row; ++j)
        scaling.a.values[36 * block + 7 * j] = 1 / weight(block, j);
    }
  }
  Uploaded<> data(system);
  const Uploaded<> inverse(scaling);
  const Product<> product(data.space, inverse.a, data.x);
  Solver<> solver(data.space, data.a, data.x);
  SolveOptions options = to_tolerance(1e-10, Method::automatic);
  options.max_iterations = 60;

  solver.set_preconditioner([&](const Space& on, const BlockVector<>& from, BlockVector<>& to) {
    product.apply(on, inverse.a, from, to);
  });
  for (const bool use_guess : {true, false}) {
    options.use_guess = use_guess;
    EXPECT_TRUE(solver.solve(data.a, data.b, data.x, options).converged());
    EXPECT_THAT(plain_residuals(system, data.x_values()), testing::Each(testing::Le(1e-10)));
  }
  EXPECT_THAT(
      [&] { return solver.solve(data.a, data.b, data.x, to_tolerance(1e-9, Method::sqmr)); },
      refuses("no preconditioner"));

  solver.set_preconditioner({});
  EXPECT_FALSE(solver.solve(data.a, data.b, data.x, options).converged());
}

TEST(Preconditioners, ThatGiveNanAreNoSuccess) {
  Uploaded<> data(random_system(1, {}));
  Solver<> solver(data.space, data.a, data.x);
  const std::size_t size = data.x_values().size();
  solver.set_preconditioner([&](const Space& on, const BlockVector<>& /*from*/, BlockVector<>& to) {
    to.assign(on, Values(size, std::nan("")));
  });
  EXPECT_FALSE(solver.solve(data.a, data.b, data.x).converged());
  EXPECT_EQ(data.x_values(), Values(size));
}

TEST(Plans, RefuseOtherShapesAndAliases) {
  Uploaded<> data(random_system(1, {}));
  Uploaded<> other(random_system(2, {}));
  Solver<> solver(data.space, data.a, data.x);
  const Product<> product(data.space, data.a, data.x);
  EXPECT_THAT([&] { return solver.solve(other.a, data.b, data.x); }, refuses("A's pattern"));
  EXPECT_THAT([&] { return solver.solve(data.a, data.b, other.x); }, refuses("X's pattern"));
  EXPECT_THAT([&] { return solver.solve(data.a, data.x, data.x); }, refuses("cannot overwrite"));
  EXPECT_THAT([&] { product.apply(data.space, data.a, data.x, data.x); },
              refuses("cannot overwrite"));
  EXPECT_TRUE(solver.solve(data.a, data.b, data.x).converged());
}

TEST(Plans, AVectorTooLargeIsRefusedBeforeItIsAllocated) {
  EXPECT_THROW(BlockVector<>(Space(), BlockPattern::dense(8000, 4000), 64, 64), ResourceError);
}

}  // namespace
}  // namespace kokkr::test
