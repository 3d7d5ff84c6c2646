#include <kokkr/base/compiler.hpp>
#include <kokkr/block/tile/layout.hpp>
#include <kokkr/parallel/lanes.hpp>
#include <kokkr/states/state_layout.hpp>
#include <kokkr/wavelet/convolution.hpp>

namespace kokkr::detail {
namespace {

/// A column is `Span` lanes of one of the others. A thread copies a run of rows of its columns into
/// a window, and filters each column from there, a group of places at a time. On a GPU the window
/// is in registers, and neighbouring threads write whole points. On a CPU it is in a cache, which
/// could not hold the rows themselves: their stride puts them all into one set.
template <int Span, int Reach>
struct Convolution : Pass {
  using Register = typename Doubles<Span, StateExecution>::Type;
  static constexpr bool host = on_host<StateExecution>;
  static constexpr int run = host ? 128 : 16, group = host ? 8 : run;

  /// Wide registers outrun a CPU's memory. They prefetch, and filter the columns of a batch
  /// `abreast`, so that its points are written in order.
  static constexpr bool wide = host && Span >= 4;
  static constexpr int width = !host ? 1 : (wide ? group : 64 / Span);
  static constexpr int abreast = wide ? widest_batch / Span : 1;

  /// So many threads take one run after the other, and find the rows that those share in a cache.
  static constexpr unsigned tile = host ? 1 : 1024;

  /// An odd number of rows spreads the columns over a cache's sets.
  using Window = Register[width][run + 2 * Reach + 1];

  /// What a window holds.
  struct Piece {
    unsigned first_column;
    int first, columns = width, places = run;
  };

  Filter filter;
  unsigned runs, columns;

  KOKKOS_FORCEINLINE_FUNCTION const Register* at(const double* values, std::ptrdiff_t row,
                                                 unsigned column) const {
    return reinterpret_cast<const Register*>(values) + row * columns + column;
  }

  KOKKOS_FORCEINLINE_FUNCTION void fill(const Piece& piece, Window& window) const {
    int row = piece.first - Reach;
    while (periodic && row < 0) row += length;
    KOKKR_UNROLL_DEVICE
    for (int k = 0; k < piece.places + 2 * Reach; ++k) {
      const bool inside = row >= 0 && row < length;
      if (host && inside && piece.columns == width) {
        const Register* whole = at(from, row, piece.first_column);
        for (int c = 0; c < width; ++c) window[c][k] = whole[c];
      } else {
        for (int c = 0; c < piece.columns; ++c)
          window[c][k] = inside ? *at(from, row, piece.first_column + c) : Register{};
      }
      row = periodic && row + 1 == length ? 0 : row + 1;
    }
  }

  /// A CPU follows neither the many rows nor the short pieces that it writes by itself. Each group
  /// asks for one row of the next window, and for its own places at the next point.
  [[gnu::always_inline]] void prefetch(const Piece& piece, int done, std::ptrdiff_t target) const {
    const bool last = piece.first + run >= length;
    const int row = (last ? 0 : piece.first + run) + done;
    const unsigned column = piece.first_column + (last ? width : 0);
    const std::ptrdiff_t next = target + std::ptrdiff_t{length} * lanes;
    prefetch_row(at(from, row, column));
    prefetch_places(to + next);
    if (addend != nullptr) prefetch_row(at(addend, row, column));
    if (copy != nullptr) prefetch_places(copy + next);
  }

  // GCC drops a call that only prefetches, unless it is inlined.
  [[gnu::always_inline]] static void prefetch_row(const Register* row) {
    for (int c = 0; c < width; c += 8 / Span) __builtin_prefetch(row + c, 0, 2);
  }
  [[gnu::always_inline]] void prefetch_places(double* first) const {
    for (std::ptrdiff_t k = 0; k < group; ++k) __builtin_prefetch(first + k * lanes, 1, 2);
  }

  /// `rows` begins `Reach` before the place `first`, which lies at `target` in the result.
  KOKKOS_FORCEINLINE_FUNCTION void filter_group(const Register* rows, int first, unsigned column,
                                                std::ptrdiff_t target) const {
    Register sums[group] = {};
    KOKKR_UNROLL_WHOLE
    for (int k = 0; k < group; ++k) {
      if (addend != nullptr && first + k < length) sums[k] = *at(addend, first + k, column);
    }
    KOKKR_UNROLL_DEVICE
    for (int tap = 0; tap <= 2 * Reach; ++tap) {
      KOKKR_UNROLL_WHOLE
      for (int k = 0; k < group; ++k)
        sums[k] = sums[k] + filter.weights[k % 2][Filter::long_reach - Reach + tap] * rows[k + tap];
    }
    KOKKR_UNROLL_WHOLE
    for (int k = 0; k < group; ++k) {
      if (first + k >= length) continue;
      *reinterpret_cast<Register*>(to + target + k * lanes) = sums[k];
      if (copy != nullptr)
        *reinterpret_cast<Register*>(copy + target + k * lanes) = rows[Reach + k];
    }
  }

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t item) const {
    const auto turn = static_cast<unsigned>(item / tile);
    Piece piece{(turn / runs * tile + static_cast<unsigned>(item % tile)) * width,
                static_cast<int>(turn % runs * run)};
    if (piece.first_column >= columns) return;
    if constexpr (host) {
      piece.columns = static_cast<int>(std::min(columns - piece.first_column, unsigned{width}));
      piece.places = std::min(int{run}, divide_up(length - piece.first, group) * group);
    }
    alignas(8 * Span) Window window;
    fill(piece, window);

    const unsigned spans = lanes / Span;
    std::ptrdiff_t lines[width];
    for (int c = 0; c < piece.columns; ++c) {
      const unsigned column = piece.first_column + c;
      lines[c] = std::ptrdiff_t{column / spans} * length * lanes + column % spans * Span;
    }
    for (int left = 0, done = 0; left < piece.columns; left += abreast) {
      for (int k = 0; k < piece.places; k += group) {
        for (int c = left; c < left + abreast && c < piece.columns; ++c, ++done) {
          const std::ptrdiff_t target = lines[c] + std::ptrdiff_t{piece.first + k} * lanes;
          if constexpr (wide) prefetch(piece, done, target);
          filter_group(window[c] + k, piece.first + k, piece.first_column + c, target);
        }
      }
    }
  }
};

template <int Span, int Reach>
void launch_convolution(const Filter& filter, const Pass& pass) {
  using Kernel = Convolution<Span, Reach>;
  const unsigned runs = divide_up(pass.length, Kernel::run);
  const unsigned columns = pass.others * static_cast<unsigned>(pass.lanes / Span);
  const std::ptrdiff_t tiles = divide_up(columns, Kernel::tile * Kernel::width);
  launch("kokkr::convolution", tiles * Kernel::tile * runs, Kernel{pass, filter, runs, columns});
}

}  // namespace

void convolve(const Filter& filter, const Pass& pass) {
  with_span<(on_host<StateExecution> ? Doubles<8, StateExecution>::size : 1)>(
      pass.lanes, [&](auto span) {
        filter.reach == Filter::short_reach
            ? launch_convolution<span(), Filter::short_reach>(filter, pass)
            : launch_convolution<span(), Filter::long_reach>(filter, pass);
      });
}

}  // namespace kokkr::detail
