// The truncated product against Kokkos Kernels' scalar one, on a zero-padded X.
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <gtest/gtest.h>

#include <kokkr/base/kokkos.hpp>

#include "support/device.hpp"

namespace kokkr::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Value = Kokkos::complex<double>;
using ScalarMatrix = KokkosSparse::CrsMatrix<Value, int, Host, void, int>;

ScalarMatrix scalar_matrix(const Blocks& a) {
  const int order = a.pattern.rows() * a.rows;
  std::vector<int> row_start{0};
  std::vector<int> column;
  std::vector<Value> values;
  for (int row = 0; row < order; ++row) {
    for (int k = a.pattern.row_start()[row / a.rows]; k < a.pattern.row_start()[row / a.rows + 1];
         ++k) {
      for (int j = 0; j < a.rows; ++j) {
        column.push_back(a.pattern.column()[k] * a.rows + j);
        values.emplace_back(a.values[a.index(k, row % a.rows, j)]);
      }
    }
    row_start.push_back(count(column));
  }
  const auto view = [](const auto& vector) {
    return detail::array_from(Host(), "kokkr::test", vector);
  };
  return {"kokkr::test", order, order, count(column), view(values), view(row_start), view(column)};
}

TEST(KokkosKernels, GivesTheSameProductOnEachZone) {
  const System system = random_system(3, {30, 4, 16, 16});
  Blocks y = system.x;
  y.values = multiply(system);
  const ScalarMatrix a = scalar_matrix(system.a);
  for (int column = 0; column < 4 * 16; ++column) {
    const Values x = system.x.column(column);
    const auto input =
        detail::array_from(Host(), "kokkr::test", std::vector<Value>(x.begin(), x.end()));
    const detail::Array<Value, Host> output("kokkr::test", x.size());
    KokkosSparse::spmv("N", Value(1), a, input, Value(0), output);
    Values truncated(x.size());
    for (int i = 0; i < count(x); ++i) {
      if (x[i] != 0.0) truncated[i] = {output(i).real(), output(i).imag()};
    }
    EXPECT_LT(distance(y.column(column), truncated), 1e-13) << column;
  }
}

}  // namespace
}  // namespace kokkr::test
