// Floats as sums of two halves, which together have 22 bits. Tensor cores multiply halves twice as
// fast as floats, but their range is narrow, so both factors are scaled into it.
#pragma once

#include <kokkr/block/tile/layout.hpp>
#include <kokkr/block/tile/packing.hpp>
#include <kokkr/block/tile/tensor_core.hpp>

namespace kokkr::detail {

/// For a matrix near the identity. Its elements are then good to 2e-9, and overflow from 4094 on.
inline constexpr float matrix_scale_in_halves = 16;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
__device__ __forceinline__ float packed_element(float of_matrix) {
  return Packing{matrix_scale_in_halves}.pack(of_matrix);
}

/// Two numbers, in a word for their leading halves and one for the trailing ones.
struct Halves {
  unsigned leading, trailing;

  /// Of two packed floats.
  __device__ __forceinline__ static Halves of(float first, float second) {
    const unsigned words[] = {__float_as_uint(first), __float_as_uint(second)};
    return {__byte_perm(words[0], words[1], 0x5410), __byte_perm(words[0], words[1], 0x7632)};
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
  const auto packed = [&](int k) {
    return k < Panels ? __ldg(first + own + k * layout.matrix_panel()) : 0;
  };
#pragma unroll
  for (int k = Panels / 4 * 4; k < Panels; k += 2) to[k / 2] = Halves::of(packed(k), packed(k + 1));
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
  const Halves halves = Halves::of(packed_element(value), 0);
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
