// Blocks of 9 in halves, which would leave most of the usual fragments empty. A is stored as the
// real matrix of order 18 that it stands for, cut as the tensor cores take it:
//
//   three sets of results   the real parts of eight rows; their imaginary parts; both of the ninth
//   two sets of terms       eight columns, in a word for each part and half; the ninth column
#pragma once

#include <kokkr/block/tile/halves.hpp>
#include <kokkr/block/tile/input.hpp>

namespace kokkr::detail {

/// Where the words of the ninth column start. The third set of results has eight lanes.
inline constexpr int ninth_column = 4 * (2 * 32 + 8);

/// Sets the real (0) or imaginary `part` of an element.
KOKKOS_FORCEINLINE_FUNCTION void store_in_nines([[maybe_unused]] float* block,
                                                [[maybe_unused]] int part, [[maybe_unused]] int row,
                                                [[maybe_unused]] int column,
                                                [[maybe_unused]] float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  for (int of_x = 0; of_x < 2; ++of_x) {
    const int of_y = part ^ of_x;
    const float entry = packed_element(part + of_x == 2 ? -value : value);
    const Halves twice = Halves::of(entry, entry);
    const int first_lane =
        row < 8 ? 32 * of_y + DeviceLayout{9, 9}.matrix_offset(row, 0) : 64 + 4 * of_y;
    if (column < 8) {
      auto* halves =
          reinterpret_cast<unsigned short*>(block + 4 * (first_lane + column % 4) + of_x);
      halves[column / 4] = static_cast<unsigned short>(twice.leading);
      halves[4 + column / 4] = static_cast<unsigned short>(twice.trailing);
    } else {
      block[ninth_column + first_lane + of_x] = __uint_as_float(twice.leading);
      block[ninth_column + first_lane + of_x + 2] = __uint_as_float(twice.trailing);
    }
  }
#endif
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// As those of tensor_sums.hpp, but each of a lane's two columns has its own block of X.
struct SumsOfNines {
  Packing packing[2];
  float sum[3][4] = {};  // [set of results][fragment]

  /// `x` points at the lane's first row in its columns. Only those that `take_part` gain the
  /// product.
  __device__ __forceinline__ void add(const float* a, const float* const (&x)[2],
                                      const bool (&take_part)[2], unsigned lane) {
    const DeviceLayout layout{9, 9};
    const unsigned to_ninth =
        lane % 2 * layout.vector_plane() + layout.vector_offset(8, 0) - lane % 4;
    Halves eight[4];    // [re, im][column]
    unsigned ninth[2];  // both halves of one part
#pragma unroll
    for (int j = 0; j < 2; ++j) {
#pragma unroll
      for (int part = 0; part < 2; ++part) {
        const float* own = x[j] + part * layout.vector_plane();
        eight[2 * part + j] = Halves::of(__ldg(own), __ldg(own + layout.vector_panel()));
      }
      ninth[j] = __float_as_uint(__ldg(x[j] + to_ninth));
    }
#pragma unroll
    for (int set = 0; set < 3; ++set) {
      const uint4 words = __ldg(reinterpret_cast<const uint4*>(a) + lane + 32 * set);
      const Halves of_eight[] = {{words.x, words.z}, {words.y, words.w}};
      const Halves of_ninth[] = {{__float_as_uint(__ldg(a + lane + (ninth_column + 32 * set))), 0}};
      const Halves x_ninth[] = {{ninth[0], 0}, {ninth[1], 0}};
      float own[4] = {};
      multiply_add<2>(own, eight, &Halves::trailing, of_eight, &Halves::leading);
      multiply_add<2>(own, eight, &Halves::leading, of_eight, &Halves::trailing);
      multiply_add<1>(own, x_ninth, &Halves::leading, of_ninth, &Halves::leading);
      multiply_add<2>(own, eight, &Halves::leading, of_eight, &Halves::leading);
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        if (take_part[k / 2]) sum[set][k] += own[k];
      }
    }
  }

  __device__ __forceinline__ Complex<float> operator()(int i, int j) const {
    return packing[j].inverse / matrix_scale_in_halves *
           (i < 2 ? Complex<float>{sum[0][2 * j + i], sum[1][2 * j + i]}
                  : Complex<float>{sum[2][2 * j], sum[2][2 * j + 1]});
  }
};
#endif

}  // namespace kokkr::detail
