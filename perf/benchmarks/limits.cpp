// The machine's two limits: a large dense product by the vendor's BLAS, and the memory bandwidth.
#include <KokkosBlas3_gemm.hpp>

#include "timing.hpp"

namespace kokkr::bench {

void zgemm(benchmark::State& state) {
#if !defined(KOKKOSKERNELS_ENABLE_TPL_CUBLAS) && \
    (defined(KOKKOS_ENABLE_CUDA) || !defined(KOKKOSKERNELS_ENABLE_TPL_BLAS))
  state.SkipWithError("Kokkos Kernels was built without the vendor's BLAS, so this is no limit");
#else
  using Value = Kokkos::complex<double>;
  using Matrix = Kokkos::View<Value**, Kokkos::LayoutLeft, Space>;
  const int n = on_gpu ? 4096 : 1024;
  const Matrix a("kokkr::bench::a", n, n);
  const Matrix b("kokkr::bench::b", n, n);
  const Matrix c("kokkr::bench::c", n, n);
  fill_random(reinterpret_cast<double*>(a.data()), 2 * a.size());
  fill_random(reinterpret_cast<double*>(b.data()), 2 * b.size());
  time_queued(state, [&] { KokkosBlas::gemm("N", "N", Value(1), a, b, Value(0), c); });
  count_flops(state, 8.0 * n * n * n);
#endif
}

void stream(benchmark::State& state) {
  const Triad<Space> triad;
  time_queued(state, [&] { triad.run(); });
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(Triad<Space>::bytes()));
}

}  // namespace kokkr::bench
