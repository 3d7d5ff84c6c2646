// The vector tile's product for large blocks: three real matrix products in place of four. Pairs
// are done one at a time, so that all operands stay in the first-level cache while the next pair is
// fetched.
#pragma once

#include <algorithm>

#include <kokkr/block/tile/vector_product.hpp>

#ifndef __CUDA_ARCH__
namespace kokkr::detail {

/// `Size` is the block size where it is known when compiling, and otherwise 0.
template <class Real, int Size>
struct LargeProduct {
  using Layout = HostLayout<Real>;
  using Rows = WideRows<Real>;
  using Pack = typename Rows::Pack;
  static constexpr int lanes = Layout::lanes;

  // AVX-512 has the registers for a patch of all three products, if its addresses are constants.
  // Otherwise a patch is of one product, and uses each broadcast twice. Fewer than twelve sums
  // would leave the multipliers waiting.
  static constexpr int parts = vector_bytes == 64 && Size > 0 ? 3 : 1;
  static constexpr int strip_packs = parts == 3 ? 1 : 2;
  static constexpr int strip_columns = vector_bytes == 64 ? 8 : 6;

  struct Operands {
    Real* y;  // three planes
    const Real *a, *x;
    const Real* x_both;  // re + im
    Prefetcher next;
  };

  Layout given;

  [[gnu::always_inline]] Layout layout() const { return Size > 0 ? Layout{Size, Size} : given; }

  [[gnu::always_inline]] Pack left_factor(const Real* a, int part) const {
    const std::ptrdiff_t plane = layout().matrix_plane();
    return part < 2 ? Rows::read(a + part * plane) : Rows::read(a) + Rows::read(a + plane);
  }

  /// Adds the products from `First` on, for `Packs` registers of rows and `Columns` columns.
  template <int First, int Packs, int Columns>
  [[gnu::always_inline]] void patch(Operands& pair, int row, int column) const {
    const int depth = layout().rows;
    const std::ptrdiff_t stride = layout().padded_rows();
    Pack sum[parts][Columns][Packs];
    const auto for_each_sum = [&](const auto& visit) __attribute__((always_inline)) {
      KOKKR_UNROLL_HOST
      for (int n = 0; n < parts * Columns * Packs; ++n) {
        const int part = n / (Columns * Packs);
        const int j = n / Packs % Columns;
        visit(sum[part][j][n % Packs], First + part, n % Packs * lanes, j);
      }
    };
    Real* const result = pair.y + column * stride + row;
    const auto place = [&](int part, int i, int j) {
      return result + part * layout().vector_plane() + j * stride + i;
    };
    const Real* a = pair.a + row;
    const Real* x = pair.x + column * stride;
    const Real* x_both = pair.x_both + column * stride;
    // The three products together cover three planes, and a block has two.
    constexpr int lines = (static_cast<int>(sizeof sum) * 2 / 3 + 63) / 64;

    for_each_sum([&](Pack& y, int part, int i, int j) { y = Rows::read(place(part, i, j)); });
    const auto add_term = [&](int k) __attribute__((always_inline)) {
      if (k < lines) pair.next.advance();
      for_each_sum([&](Pack& y, int part, int i, int j) {
        y += left_factor(a + k * stride + i, part) *
             (part < 2 ? x + part * layout().vector_plane() : x_both)[j * stride + k];
      });
    };
    if constexpr (parts == 1) {  // NOLINT(bugprone-branch-clone): the pragmas differ
      KOKKR_UNROLL_FOURFOLD
      for (int k = 0; k < depth; ++k) add_term(k);
    } else {
      KOKKR_KEEP_LOOP
      for (int k = 0; k < depth; ++k) add_term(k);
    }
    for_each_sum([&](Pack& y, int part, int i, int j) { Rows::write(place(part, i, j), y); });
  }

  /// The same for all from `column` on, in strips of `Columns` and then in narrower ones.
  template <int First, int Columns = strip_columns>
  [[gnu::always_inline]] void strips(Operands& pair, int column = 0) const {
    const int rows = layout().rows;
    for (; column + Columns <= layout().columns; column += Columns) {
      int row = 0;
      for (; row + (strip_packs - 1) * lanes < rows; row += strip_packs * lanes) {
        patch<First, strip_packs, Columns>(pair, row, column);
      }
      if (strip_packs > 1 && row < rows) patch<First, 1, Columns>(pair, row, column);
    }
    if constexpr (Columns > 1) strips<First, Columns == 6 ? 4 : Columns / 2>(pair, column);
  }

  [[gnu::flatten]] void operator()(Real* y, const Factors<Real>& factors, const Pair* pairs,
                                   int count, const Upcoming<Real>& upcoming, int block) const {
    const std::ptrdiff_t a_plane = layout().matrix_plane();
    const std::ptrdiff_t x_plane = layout().vector_plane();
    constexpr int largest = Size > 0 ? Size : max_block_size;
    alignas(64) Real x_both[largest * largest];

    std::fill_n(y, 3 * x_plane, Real{0});
    for (const Pair* pair = pairs; pair != pairs + count; ++pair) {
      const Real* x = factors.x + 2 * x_plane * pair->x;
      for (int k = 0; k < x_plane; k += lanes) {
        Rows::write(x_both + k, Rows::read(x + k) + Rows::read(x + x_plane + k));
      }
      Operands operands{y,
                        factors.a + 2 * a_plane * pair->a,
                        x,
                        x_both,
                        {factors.a + 2 * a_plane * pair[1].a, factors.x + 2 * x_plane * pair[1].x}};
      upcoming.fetch(block, 2 * layout().vector_plane(), static_cast<int>(pair - pairs), count);
      strips<0>(operands);
      if constexpr (parts == 1) {
        strips<1>(operands);
        strips<2>(operands);
      }
    }
    for (Real* at = y; at != y + x_plane; at += lanes) {
      const Complex<Pack> sum = from_three_products(Rows::read(at), Rows::read(at + x_plane),
                                                    Rows::read(at + 2 * x_plane));
      Rows::write(at, sum.re);
      Rows::write(at + x_plane, sum.im);
    }
  }
};

}  // namespace kokkr::detail
#endif
