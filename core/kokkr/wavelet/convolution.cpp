#include <kokkr/base/numbers.hpp>
#include <kokkr/base/unroll.hpp>
#include <kokkr/block/tile/doubles.hpp>
#include <kokkr/states/lanes.hpp>
#include <kokkr/wavelet/convolution.hpp>

namespace kokkr::detail {
namespace {

/// A thread takes `Span` lanes, and keeps the sums of a run of places in registers. Threads that
/// are neighbours read neighbouring lanes, and write whole points, so the transposition needs no
/// buffer. All runs of a tile of columns follow each other, and find the rows that they share in a
/// cache.
template <int Span, int Reach>
struct Convolution : Pass {
  using Register = typename Doubles<Span, StateExecution>::Type;
  static constexpr bool host = on_host<StateExecution>;
  static constexpr int run = host ? 8 : 16;
  static constexpr unsigned tile = host ? 512 / Span : 1024;

  Filter filter;
  unsigned runs, columns;

  KOKKOS_FORCEINLINE_FUNCTION const Register& at(const double* values, std::ptrdiff_t row,
                                                 unsigned column) const {
    return reinterpret_cast<const Register*>(values)[row * columns + column];
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_rows(Register (&sums)[run], int first,
                                            unsigned column) const {
    int row = first - Reach;
    while (periodic && row < 0) row += length;
    KOKKR_UNROLL_WHOLE
    for (int k = 0; k < run + 2 * Reach; ++k) {
      const Register value = row >= 0 && row < length ? at(from, row, column) : Register{};
      KOKKR_UNROLL_WHOLE
      for (int place = 0; place < run; ++place) {
        const int offset = k - Reach - place;
        if (offset < -Reach || offset > Reach) continue;
        sums[place] = sums[place] + filter.weights[place % 2][Filter::long_reach + offset] * value;
      }
      row = periodic && row + 1 == length ? 0 : row + 1;
    }
  }

  /// A CPU follows neither the many rows nor the short pieces that it writes by itself.
  [[gnu::always_inline]] void prefetch(int first, unsigned column, std::ptrdiff_t target) const {
    for (int place = run; place < 2 * run && first + place < length; ++place) {
      __builtin_prefetch(&at(from, (first + place + Reach) % length, column), 0, 2);
      __builtin_prefetch(to + target + place * lanes, 1, 2);
      if (addend != nullptr) __builtin_prefetch(&at(addend, first + place, column), 0, 2);
      if (copy != nullptr) __builtin_prefetch(copy + target + place * lanes, 1, 2);
    }
  }

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t item) const {
    const auto piece = static_cast<unsigned>(item / tile);
    const unsigned column = piece / runs * tile + static_cast<unsigned>(item % tile);
    const int first = static_cast<int>(piece % runs * run);
    if (column >= columns) return;
    const unsigned spans = lanes / Span;
    const std::ptrdiff_t target =
        (std::ptrdiff_t{column / spans} * length + first) * lanes + column % spans * Span;
    if constexpr (host && Span >= 4) prefetch(first, column, target);

    Register sums[run] = {};
    KOKKR_UNROLL_WHOLE
    for (int place = 0; place < run; ++place) {
      if (addend != nullptr && first + place < length)
        sums[place] = at(addend, first + place, column);
    }
    add_rows(sums, first, column);
    KOKKR_UNROLL_WHOLE
    for (int place = 0; place < run; ++place) {
      if (first + place < length)
        *reinterpret_cast<Register*>(to + target + place * lanes) = sums[place];
    }
    if (copy == nullptr) return;
    const int places = length - first < run ? length - first : run;
    KOKKR_UNROLL_FOURFOLD
    for (int place = 0; place < places; ++place)
      *reinterpret_cast<Register*>(copy + target + place * lanes) = at(from, first + place, column);
  }
};

template <int Span, int Reach>
void launch_convolution(const Filter& filter, const Pass& pass) {
  using Kernel = Convolution<Span, Reach>;
  const unsigned runs = divide_up(pass.length, Kernel::run);
  const unsigned columns = pass.others * static_cast<unsigned>(pass.lanes / Span);
  launch("kokkr::convolution",
         std::ptrdiff_t{divide_up(columns, Kernel::tile)} * Kernel::tile * runs,
         Kernel{pass, filter, runs, columns});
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
