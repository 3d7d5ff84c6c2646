// Takes the place of gemm.cpp in a build without Kokkos Kernels.
#include <kokkr/base/error.hpp>
#include <kokkr/states/gemm.hpp>

namespace kokkr::detail {

void require_device_gemm() {
  throw InputError("the eigensolvers need Kokkos Kernels, and this kokkr was built without it");
}

void device_gemm(bool /*transposed*/, int /*rows*/, int /*columns*/, int /*inner*/,
                 const double* /*a*/, const double* /*b*/, double /*beta*/, double* /*c*/) {
  require_device_gemm();
}

}  // namespace kokkr::detail
