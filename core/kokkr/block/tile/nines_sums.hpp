// A lane's part of a product of blocks of 9: what it loads, and how tensor cores add that up. See
// nines.hpp for the layout.
#pragma once

#include <kokkr/block/tile/nines.hpp>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
namespace kokkr::detail {

/// Keeps the compiler from forming a lane's address anew for each pair.
__device__ __forceinline__ const float* held(const float* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// From a place in the first block to that in another, in one instruction.
template <class T, int Plane>
__device__ __forceinline__ const T* in_block(const float* first, int block) {
  constexpr std::ptrdiff_t bytes = 2 * Plane * sizeof(float);
  return reinterpret_cast<const T*>(reinterpret_cast<const char*>(first) + block * bytes);
}

/// What a lane loads for one block of A. Each of its two columns has its own block of X.
struct FactorsOfNine {
  struct Column {
    float4 two;   // rows
    float ninth;  // one part of that row
    bool takes_part;
  };

  Column x[2];
  uint4 eight_rows, ninth_row;  // of A's eight columns
  float ninth_column[3];
};

/// Where a lane finds its part of A.
struct LaneOfNines {
  const float *eight_rows, *ninth_row, *ninth_column, *corner;

  __device__ __forceinline__ LaneOfNines(const float* a, int lane)
      : eight_rows(held(a + 4 * lane)),
        ninth_row(held(a + NinesLayout::ninth_row + 4 * (lane % 8))),
        ninth_column(held(a + NinesLayout::ninth_column + lane)),
        corner(held(a + NinesLayout::ninth_column + 64 + lane % 8)) {}

  __device__ __forceinline__ void load(int block, FactorsOfNine& to) const {
    constexpr int plane = NinesLayout::matrix_plane;
    to.eight_rows = __ldg(in_block<uint4, plane>(eight_rows, block));
    to.ninth_row = __ldg(in_block<uint4, plane>(ninth_row, block));
    to.ninth_column[0] = __ldg(in_block<float, plane>(ninth_column, block));
    to.ninth_column[1] = __ldg(in_block<float, plane>(ninth_column, block) + 32);
    to.ninth_column[2] = __ldg(in_block<float, plane>(corner, block));
  }
};

/// As those of tensor_sums.hpp.
struct SumsOfNines {
  Packing packing[2];
  float sum[3][4] = {};  // [set of results][fragment]

  __device__ __forceinline__ void add(const FactorsOfNine& factors) {
    const auto& [x, rows, ninth_row, ninth_column] = factors;
    const Halves a_re{rows.x, rows.z}, minus_a_im{rows.y, rows.w};
    const Halves of_eight[3][2] = {{a_re, minus_a_im},
                                   {-minus_a_im, a_re},
                                   {{ninth_row.x, ninth_row.z}, {ninth_row.y, ninth_row.w}}};
    const Halves eight[] = {Halves::of(x[0].two.x, x[0].two.y), Halves::of(x[1].two.x, x[1].two.y),
                            Halves::of(x[0].two.z, x[0].two.w), Halves::of(x[1].two.z, x[1].two.w)};
    const Halves ninth[] = {{__float_as_uint(x[0].ninth), 0}, {__float_as_uint(x[1].ninth), 0}};
#pragma unroll
    for (int set = 0; set < 3; ++set) {
      const Halves of_ninth[] = {{__float_as_uint(ninth_column[set]), 0}};
      float own[4] = {};
      multiply_add<2>(own, eight, &Halves::trailing, of_eight[set], &Halves::leading);
      multiply_add<2>(own, eight, &Halves::leading, of_eight[set], &Halves::trailing);
      multiply_add<1>(own, ninth, &Halves::leading, of_ninth, &Halves::leading);
      multiply_add<2>(own, eight, &Halves::leading, of_eight[set], &Halves::leading);
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        if (x[k / 2].takes_part) sum[set][k] += own[k];
      }
    }
  }

  /// At the lane's rows of its column j.
  __device__ __forceinline__ auto operator()(const RowsOfNine& rows, int j) const {
    const float4 two{sum[0][2 * j], sum[0][2 * j + 1], sum[1][2 * j], sum[1][2 * j + 1]};
    return packing[j].inverse / matrix_scale_in_halves *
           rows.value(two, {sum[2][2 * j], sum[2][2 * j + 1]});
  }
};

}  // namespace kokkr::detail
#endif
