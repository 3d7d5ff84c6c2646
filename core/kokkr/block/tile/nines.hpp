// Blocks of 9 in halves, which would leave most of the usual fragments empty, and a quarter of a
// vector's memory. A counts as the real matrix of order 18 that it stands for, cut as the tensor
// cores take it:
//
//   three sets of results   the real parts of eight rows; their imaginary parts; both of the ninth
//   two sets of terms       eight columns, in a word for each part and half; the ninth column
#pragma once

#include <kokkr/block/tile/halves.hpp>
#include <kokkr/block/tile/input.hpp>

namespace kokkr::detail {

/// In words. The blocks lie closer together than their storage would allow.
struct NinesLayout {
  static constexpr int size = 9;

  /// Half a block of X. A lane's first two rows lie together with both their parts, so that one
  /// load brings them. The ninth row follows all those.
  static constexpr int vector_plane = 84;
  KOKKOS_FUNCTION static int vector_offset(int part, int row, int column) {
    return row < 8 ? 16 * column + 4 * (row % 4) + 2 * part + row / 4
                   : 16 * size + 2 * column + part;
  }

  /// Half a block of A. Its eight columns come first, and lack the second set of results, which
  /// follows from the first. The third set has eight lanes.
  static constexpr int matrix_plane = 128, ninth_row = 4 * 32, ninth_column = ninth_row + 4 * 8;
};

/// Sets the real (0) or imaginary `part` of an element of A.
KOKKOS_FORCEINLINE_FUNCTION void store_in_nines([[maybe_unused]] float* block,
                                                [[maybe_unused]] int part, [[maybe_unused]] int row,
                                                [[maybe_unused]] int column,
                                                [[maybe_unused]] float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  for (int of_x = 0; of_x < 2; ++of_x) {
    const int of_y = part ^ of_x;
    const float entry = packed_element(part + of_x == 2 ? -value : value);
    const Halves twice = Halves::of(entry, entry);
    const int first_lane = row < 8 ? DeviceLayout{9, 9}.matrix_offset(row, 0) : 4 * of_y;
    if (column == 8) {
      float* words = block + NinesLayout::ninth_column + 32 * (row < 8 ? of_y : 2) + first_lane;
      words[of_x] = __uint_as_float(twice.leading);
      words[of_x + 2] = __uint_as_float(twice.trailing);
    } else if (row == 8 || of_y == 0) {
      float* set = block + (row < 8 ? 0 : NinesLayout::ninth_row);
      auto* halves = reinterpret_cast<unsigned short*>(set + 4 * (first_lane + column % 4) + of_x);
      halves[column / 4] = static_cast<unsigned short>(twice.leading);
      halves[4 + column / 4] = static_cast<unsigned short>(twice.trailing);
    }
  }
#endif
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
/// A lane's rows of a column: t and t + 4, and for t = 0 the ninth, which is `stride` further on.
struct RowsOfNine : SpacedRows<float, 3> {
  __device__ __forceinline__ Complex<Pack> value(const float4& two, const float2& ninth) const {
    return {{two.x, two.y, present == 3 ? ninth.x : 0}, {two.z, two.w, present == 3 ? ninth.y : 0}};
  }

  __device__ __forceinline__ friend Complex<Pack> read_parts(const RowsOfNine& rows,
                                                             const float* from, int /*plane*/) {
    return rows.value(*reinterpret_cast<const float4*>(from),
                      *reinterpret_cast<const float2*>(from + rows.stride));
  }

  __device__ __forceinline__ friend void write_parts(const RowsOfNine& rows, float* to,
                                                     int /*plane*/, const Complex<Pack>& value) {
    const auto& [re, im] = value;
    *reinterpret_cast<float4*>(to) = {re.value[0], re.value[1], im.value[0], im.value[1]};
    if (rows.present == 3)
      *reinterpret_cast<float2*>(to + rows.stride) = {re.value[2], im.value[2]};
  }
};

__device__ __forceinline__ Place<float, RowsOfNine> place_in_nines(int block, int t, int column) {
  const int offset = NinesLayout::vector_offset(0, t, column);
  const RowsOfNine rows{{NinesLayout::vector_offset(0, 8, column) - offset, t == 0 ? 3 : 2}};
  return {rows, block, t, offset, NinesLayout::vector_plane};
}
#endif

}  // namespace kokkr::detail
