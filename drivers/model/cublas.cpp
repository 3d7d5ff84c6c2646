// The roofline needs cuBLAS even in a build without Kokkos Kernels, so it loads the library itself.
#include <memory>

#include <kokkr/base/error.hpp>
#include <kokkr/base/numbers.hpp>
#include <kokkr/base/shared_library.hpp>

#include "kernels.hpp"

namespace kokkr::driver {

std::function<void()> gpu_zgemm(int order, const double* a, const double* b, double* c) {
  const std::string name = "libcublas.so." + std::to_string(KOKKR_CUBLAS_VERSION);
  const detail::SharedLibrary cublas(name);
  void* created = nullptr;
  if (!cublas.call("cublasCreate_v2", &created)) throw ResourceError("cannot start " + name);
  const std::shared_ptr<void> handle(created,
                                     [=](void* old) { cublas.call("cublasDestroy_v2", old); });
  return [=] {
    constexpr int as_it_is = 0;  // CUBLAS_OP_N
    alignas(16) const detail::Scalar factors[] = {1, 0};
    if (!cublas.call("cublasZgemm_v2", handle.get(), as_it_is, as_it_is, order, order, order,
                     &factors[0], a, order, b, order, &factors[1], c, order))
      throw ResourceError("cuBLAS cannot multiply");
  };
}

}  // namespace kokkr::driver
