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
