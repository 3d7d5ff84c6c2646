// The one file of the library that calls Kokkos Kernels.
#include <KokkosBlas3_gemm.hpp>

#include <kokkr/states/gemm.hpp>

namespace kokkr::detail {

void device_gemm(bool transposed, int rows, int columns, int inner, const double* a,
                 const double* b, double beta,
                 double* c) {  // NOLINT(readability-non-const-parameter): it is written
  using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::DefaultExecutionSpace,
                              Kokkos::MemoryUnmanaged>;
  KokkosBlas::gemm(
      "N", transposed ? "T" : "N", 1.0, Matrix::const_type(a, rows, inner),
      transposed ? Matrix::const_type(b, columns, inner) : Matrix::const_type(b, inner, columns),
      beta, Matrix(c, rows, columns));
}

void require_device_gemm() {}

}  // namespace kokkr::detail
