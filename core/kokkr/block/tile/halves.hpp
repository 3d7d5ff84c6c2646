// Floats as sums of two halves, which together have 22 bits. Tensor cores multiply halves twice as
// fast as floats, but their range is narrow, so both factors are scaled into it.
#pragma once

#include <kokkr/block/tile/tensor_core.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda_fp16.h>
#endif

namespace kokkr::detail {

/// For a matrix near the identity. Its elements are then good to 2e-9, and overflow from 4094 on.
inline constexpr float matrix_scale_in_halves = 16;

/// The norm to which a column of X is scaled. No element can overflow.
inline constexpr float column_norm_in_halves = 1 << 15;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// Two numbers, in a word for their leading halves and one for the trailing ones.
struct Halves {
  unsigned leading, trailing;

  __device__ __forceinline__ static Halves of(float first, float second, float scale) {
    const __half2 high = __floats2half2_rn(first * scale, second * scale);
    const __half2 low = __floats2half2_rn(fmaf(first, scale, -__low2float(high)),
                                          fmaf(second, scale, -__high2float(high)));
    return {reinterpret_cast<const unsigned&>(high), reinterpret_cast<const unsigned&>(low)};
  }

  /// From what `stored_in_halves` has made.
  __device__ __forceinline__ static Halves of_stored(float first, float second) {
    return {__byte_perm(__float_as_uint(first), __float_as_uint(second), 0x5410),
            __byte_perm(__float_as_uint(first), __float_as_uint(second), 0x7632)};
  }

  __device__ __forceinline__ Halves operator-() const {
    constexpr unsigned signs = 0x80008000U;
    return {leading ^ signs, trailing ^ signs};
  }
};

/// y (16 x 8) += x (16 x 8 Words) a (8 Words x 8), for one half of each.
template <int Words>
__device__ __forceinline__ void multiply_add(float* y, const Halves* x, unsigned Halves::*of_x,
                                             const Halves* a, unsigned Halves::*of_a) {
#pragma unroll
  for (int k = 0; k + 1 < Words; k += 2, x += 4, a += 2) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(y[0]), "+f"(y[1]), "+f"(y[2]), "+f"(y[3])
        : "r"(x[0].*of_x), "r"(x[1].*of_x), "r"(x[2].*of_x), "r"(x[3].*of_x), "r"(a[0].*of_a),
          "r"(a[1].*of_a));
  }
  if constexpr (Words % 2 == 1) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(y[0]), "+f"(y[1]), "+f"(y[2]), "+f"(y[3])
        : "r"(x[0].*of_x), "r"(x[1].*of_x), "r"(a[0].*of_a));
  }
}
#endif

/// An element of A, with both its halves in the bits of one float.
KOKKOS_FORCEINLINE_FUNCTION float stored_in_halves(float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const Halves halves = Halves::of(value, 0, matrix_scale_in_halves);
  return __uint_as_float(__byte_perm(halves.leading, halves.trailing, 0x5410));
#else
  return value;  // no tile here takes halves
#endif
}

}  // namespace kokkr::detail
