// The order of the elements within a plane, chosen so that every load of a tile is contiguous.
#pragma once

#include <type_traits>

#include <kokkr/base/kokkos.hpp>
#include <kokkr/block/shape.hpp>

namespace kokkr::detail {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
#else  // SSE2, VSX, NEON
inline constexpr int vector_bytes = 16;
#endif

#if defined(__x86_64__) && !defined(__AVX512F__)
inline constexpr int vector_registers = 16;
#else
inline constexpr int vector_registers = 32;
#endif

/// Blocks with no more rows than this get narrower tiles.
inline constexpr int narrow_rows = 4;

/// Tiles load whole strips, also at a block's edge, and drop what follows from the excess. So many
/// reals must be there after the last block.
inline constexpr int overhang = 16 * max_block_size;

/// Column-major, with columns padded to whole vector registers.
template <class Real>
struct HostLayout {
  static constexpr int lanes = vector_bytes / sizeof(Real);
  static constexpr int row_multiple = lanes < 4 ? 4 : lanes;

  int rows, columns;  // of a block of X; A's are rows x rows

  KOKKOS_FUNCTION int padded_rows() const {
    return rows <= narrow_rows ? narrow_rows
                               : (rows + row_multiple - 1) / row_multiple * row_multiple;
  }
  KOKKOS_FUNCTION int vector_plane() const { return padded_rows() * columns; }
  KOKKOS_FUNCTION int matrix_plane() const { return padded_rows() * rows; }
  KOKKOS_FUNCTION int vector_offset(int row, int column) const {
    return column * padded_rows() + row;
  }
  KOKKOS_FUNCTION int matrix_offset(int row, int column) const {
    return vector_offset(row, column);
  }
};

/// Panels that are four wide in the index that A X sums over. The 32 lanes of a warp read eight
/// columns of X, or eight rows of A, from one panel as 256 contiguous bytes.
struct DeviceLayout {
  int rows, columns;

  KOKKOS_FUNCTION int padded_rows() const { return (rows + 3) & ~3; }
  KOKKOS_FUNCTION int vector_panel() const { return 4 * columns; }
  KOKKOS_FUNCTION int matrix_panel() const { return 4 * ((rows + 7) & ~7); }
  KOKKOS_FUNCTION int vector_plane() const { return (padded_rows() >> 2) * vector_panel(); }
  KOKKOS_FUNCTION int matrix_plane() const { return (padded_rows() >> 2) * matrix_panel(); }
  KOKKOS_FUNCTION int vector_offset(int row, int column) const {
    return (row >> 2) * vector_panel() + 4 * column + (row & 3);
  }
  /// Each eight rows of A are stored in the order 0 4 1 5 2 6 3 7. A tensor core gives a lane two
  /// adjacent results, which are then the rows that this lane reads of X.
  KOKKOS_FUNCTION int matrix_offset(int row, int column) const {
    const int stored_row = (row & ~7) + 2 * (row & 3) + ((row >> 2) & 1);
    return (column >> 2) * matrix_panel() + 4 * stored_row + (column & 3);
  }
};

template <class Real, class Space>
using LayoutFor = std::conditional_t<on_host<Space>, HostLayout<Real>, DeviceLayout>;

/// Some doubles that are loaded by one instruction: a CPU's vector register, or a GPU's pair.
template <int Size>
struct HostDoubles {
  using Type __attribute__((vector_size(8 * Size), aligned(8), may_alias)) = double;
};

template <int Size>
struct alignas(8 * Size) DeviceDoubles {
  using Type = DeviceDoubles;

  KOKKOS_FORCEINLINE_FUNCTION friend Type operator+(Type a, Type b) {
    for (int k = 0; k < Size; ++k) a.value[k] += b.value[k];
    return a;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Type operator*(double factor, Type a) {
    for (double& part : a.value) part *= factor;
    return a;
  }

  double value[Size];
};

/// At most `Most` of them.
template <int Most, class Space>
struct Doubles {
  static constexpr int widest = on_host<Space> ? vector_bytes / 8 : 2;
  static constexpr int size = Most < widest ? Most : widest;
  using Type =
      typename std::conditional_t<on_host<Space>, HostDoubles<size>, DeviceDoubles<size>>::Type;
};

}  // namespace kokkr::detail
