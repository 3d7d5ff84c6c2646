// The dense product on the device.
#pragma once

namespace kokkr::detail {

/// C = A B + beta C, or with B transposed, for real matrices by columns.
void device_gemm(bool transposed, int rows, int columns, int inner, const double* a,
                 const double* b, double beta, double* c);

/// Throws an InputError in a build without Kokkos Kernels.
void require_device_gemm();

}  // namespace kokkr::detail
