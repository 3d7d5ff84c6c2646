// The instructions of NVIDIA's tensor cores, on the fragments that the PTX manual defines.
#pragma once

#include <kokkr/base/kokkos.hpp>

namespace kokkr::detail {

#if defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ARCH_KEPLER) &&   \
    !defined(KOKKOS_ARCH_MAXWELL) && !defined(KOKKOS_ARCH_PASCAL) && \
    !defined(KOKKOS_ARCH_VOLTA) && !defined(KOKKOS_ARCH_TURING75)
inline constexpr bool has_tensor_cores = true;
#else
inline constexpr bool has_tensor_cores = false;
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// y (8 x 8) += x (8 x 4) a (4 x 8)
__device__ __forceinline__ void multiply_add_8x8(double& y0, double& y1, double x, double a) {
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
      : "+d"(y0), "+d"(y1)
      : "d"(x), "d"(a));
}

/// y (16 x 8) += x (16 x 4) a (4 x 8)
__device__ __forceinline__ void multiply_add_four(double* y, const double* x, double a) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
      "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+d"(y[0]), "+d"(y[1]), "+d"(y[2]), "+d"(y[3])
      : "d"(x[0]), "d"(x[1]), "d"(a));
#else
  for (int j = 0; j < 2; ++j) multiply_add_8x8(y[2 * j], y[2 * j + 1], x[j], a);
#endif
}

/// y (16 x 8) += x (16 x 8) a (8 x 8)
__device__ __forceinline__ void multiply_add_eight(double* y, const double* x, const double* a) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(y[0]), "+d"(y[1]), "+d"(y[2]), "+d"(y[3])
      : "d"(x[0]), "d"(x[1]), "d"(x[2]), "d"(x[3]), "d"(a[0]), "d"(a[1]));
#else
  for (int k = 0; k < 2; ++k) multiply_add_four(y, x + 2 * k, a[k]);
#endif
}

// The same two for floats, of which they take the leading 11 bits.

__device__ __forceinline__ void multiply_add_four(float* y, const float* x, float a) {
  asm("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 "
      "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+f"(y[0]), "+f"(y[1]), "+f"(y[2]), "+f"(y[3])
      : "r"(__float_as_uint(x[0])), "r"(__float_as_uint(x[1])), "r"(__float_as_uint(a)));
}

__device__ __forceinline__ void multiply_add_eight(float* y, const float* x, const float* a) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(y[0]), "+f"(y[1]), "+f"(y[2]), "+f"(y[3])
      : "r"(__float_as_uint(x[0])), "r"(__float_as_uint(x[1])), "r"(__float_as_uint(x[2])),
        "r"(__float_as_uint(x[3])), "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])));
}

/// y (16 x 8) += x (16 x 4 Panels) a (4 Panels x 8)
template <int Panels, class Real>
__device__ __forceinline__ void multiply_add_panels(Real* y, const Real* x, const Real* a) {
#pragma unroll
  for (int k = 0; k + 1 < Panels; k += 2) multiply_add_eight(y, x + 2 * k, a + k);
  if constexpr (Panels % 2 == 1) multiply_add_four(y, x + 2 * (Panels - 1), a[Panels - 1]);
}

/// The same, to the precision of the type.
template <int Panels>
__device__ __forceinline__ void multiply_add(double* y, const double* x, const double* a) {
  multiply_add_panels<Panels>(y, x, a);
}

/// Three products of leading and trailing bits give one of 22 bits. A tensor core rounds its sums
/// towards zero, which would add up over a long row, so it only gets short ones.
///
/// Ootomo and Yokota, Int. J. High Perform. Comput. Appl. 36, 475 (2022),
/// doi:10.1177/10943420221090256.
template <int Panels>
__device__ __forceinline__ void multiply_add(float* y, const float* x, const float* a) {
  const auto split = [](float value, float& leading, float& trailing) {
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    leading = __uint_as_float(bits);
    trailing = value - leading;
  };
  float x_lead[2 * Panels], x_rest[2 * Panels], a_lead[Panels], a_rest[Panels], sum[4] = {};
#pragma unroll
  for (int k = 0; k < 2 * Panels; ++k) split(x[k], x_lead[k], x_rest[k]);
#pragma unroll
  for (int k = 0; k < Panels; ++k) split(a[k], a_lead[k], a_rest[k]);
  multiply_add_panels<Panels>(sum, x_rest, a_lead);
  multiply_add_panels<Panels>(sum, x_lead, a_rest);
  multiply_add_panels<Panels>(sum, x_lead, a_lead);
#pragma unroll
  for (int k = 0; k < 4; ++k) y[k] += sum[k];
}
#endif

}  // namespace kokkr::detail
