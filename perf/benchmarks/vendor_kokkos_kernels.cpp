// Kokkos Kernels' scalar CSR product, the CPU's baseline. It cannot truncate, so it gets a dense X
// on the union of the zones.
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include "timing.hpp"

namespace kokkr::bench {

void kokkos_kernels_apply(benchmark::State& state, int sources, int block_size) {
  using Value = Kokkos::complex<double>;
  using Matrix = KokkosSparse::CrsMatrix<Value, int, Space, void, int>;
  using Vectors = Kokkos::View<Value**, Kokkos::LayoutRight, Space>;
  const FccPattern pattern(sources);
  const BlockPattern& blocks = pattern.a;

  std::vector<int> row_start{0};
  std::vector<int> column;
  const int order = blocks.rows() * block_size;
  for (int row = 0; row < order; ++row) {
    for (int k = blocks.row_start()[row / block_size]; k < blocks.row_start()[row / block_size + 1];
         ++k) {
      for (int j = 0; j < block_size; ++j) column.push_back(blocks.column()[k] * block_size + j);
    }
    row_start.push_back(static_cast<int>(column.size()));
  }
  const Space space;
  const auto values = detail::uninitialized<Value>(space, "kokkr::bench::values", column.size());
  const Matrix a("kokkr::bench::a", order, order, row_start.back(), values,
                 detail::array_from(space, "kokkr::bench::row_start", row_start),
                 detail::array_from(space, "kokkr::bench::column", column));
  const Vectors x("kokkr::bench::x", order, sources * block_size);
  const Vectors y("kokkr::bench::y", order, sources * block_size);
  fill_random(reinterpret_cast<double*>(values.data()), 2 * values.size());
  fill_random(reinterpret_cast<double*>(x.data()), 2 * x.size());

  time_queued(state, [&] { KokkosSparse::spmv("N", Value(1), a, x, Value(0), y); });
  count_vendor_flops(state, pattern, block_size);
}

#ifndef KOKKOS_ENABLE_CUDA
void vendor_apply(benchmark::State& state, int sources, int block_size) {
  kokkos_kernels_apply(state, sources, block_size);
}
#endif

}  // namespace kokkr::bench
