// The machine's two limits: a large dense product by the vendor's BLAS, and the memory bandwidth.
#include <KokkosBlas3_gemm.hpp>

#include "workload.hpp"

namespace kokkr::bench {
namespace {

struct Triad {
  detail::Array<double, Space> a, b, c;
  KOKKOS_FUNCTION void operator()(std::ptrdiff_t i) const { a(i) = b(i) + 3 * c(i); }
};

}  // namespace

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
  const std::ptrdiff_t size = on_gpu ? 1 << 28 : 1 << 26;
  using Values = detail::Array<double, Space>;
  const Triad triad{Values("kokkr::bench::a", size), Values("kokkr::bench::b", size),
                    Values("kokkr::bench::c", size)};
  fill_random(triad.b.data(), size);
  fill_random(triad.c.data(), size);
  time_queued(state, [&] {
    Kokkos::parallel_for("kokkr::bench::triad", detail::Range<Space>(0, size), triad);
  });
  state.SetBytesProcessed(state.iterations() * 3 * size * std::int64_t{sizeof(double)});
}

}  // namespace kokkr::bench
