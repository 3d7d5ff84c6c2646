// Floats as sums of two halves, which together have 22 bits. Tensor cores multiply halves twice as
// fast as floats, but their range is narrow, so both factors are scaled into it.
#pragma once

#include <kokkr/block/tile/layout.hpp>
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
__device__ __forceinline__ float scale_in_halves(float norm_of_column) {
  return __fdividef(column_norm_in_halves, fmaxf(norm_of_column, 1e-30F));
}

/// Two numbers, in a word for their leading halves and one for the trailing ones.
struct Halves {
  unsigned leading, trailing;

  __device__ __forceinline__ static Halves of(float first, float second, float scale) {
    const __half2 high = __floats2half2_rn(first * scale, second * scale);
    const __half2 low = __floats2half2_rn(fmaf(first, scale, -__low2float(high)),
                                          fmaf(second, scale, -__high2float(high)));
    return {reinterpret_cast<const unsigned&>(high), reinterpret_cast<const unsigned&>(low)};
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

/// A lane's part of some panels from `first` on; see `store_in_halves`.
template <int Panels>
__device__ __forceinline__ void load_halves(Halves* to, const DeviceLayout& layout,
                                            const float* first, int own) {
  if constexpr (Panels >= 4) {
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(first) + own);
    to[0] = {words.x, words.z};
    to[1] = {words.y, words.w};
  }
  const auto word = [&](int k) {
    return k < Panels ? __float_as_uint(__ldg(first + own + k * layout.matrix_panel())) : 0;
  };
#pragma unroll
  for (int k = Panels / 4 * 4; k < Panels; k += 2)
    to[k / 2] = {__byte_perm(word(k), word(k + 1), 0x5410),
                 __byte_perm(word(k), word(k + 1), 0x7632)};
}
#endif

/// Sets an element in a plane of A. Each four panels are joined, so that one load gives a lane its
/// four leading halves and then the trailing ones. In any further panel an element keeps its place.
KOKKOS_FORCEINLINE_FUNCTION void store_in_halves([[maybe_unused]] float* plane,
                                                 [[maybe_unused]] const DeviceLayout& layout,
                                                 [[maybe_unused]] int row,
                                                 [[maybe_unused]] int column,
                                                 [[maybe_unused]] float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const Halves halves = Halves::of(value, 0, matrix_scale_in_halves);
  const bool joined = column < layout.padded_rows() / 16 * 16;
  auto* leading = reinterpret_cast<unsigned short*>(plane) +
                  (joined ? 2 * layout.matrix_offset(0, column / 16 * 16) +
                                8 * layout.matrix_offset(row, column % 4) + column / 4 % 4
                          : 2 * layout.matrix_offset(row, column));
  leading[0] = static_cast<unsigned short>(halves.leading);
  leading[joined ? 4 : 1] = static_cast<unsigned short>(halves.trailing);
#endif
}

}  // namespace kokkr::detail
