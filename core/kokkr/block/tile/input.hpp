// What a tile is given, and what it hands to a step. See sweep.hpp for the whole.
#pragma once

#include <cstddef>
#include <cstring>

#include <Kokkos_Macros.hpp>

#include <kokkr/base/compiler.hpp>
#include <kokkr/base/complex.hpp>
#include <kokkr/block/schedule.hpp>
#include <kokkr/block/tile/packing.hpp>

namespace kokkr::detail {

/// Asks for the next pair's blocks a cache line at a time, between the multiplications. Asked for
/// all at once, they would fill the queue of misses and stall the processor.
class Prefetcher {
 public:
  Prefetcher(const void* a, const void* x)
      : a_(static_cast<const char*>(a)), x_(static_cast<const char*>(x)) {}

  void advance() {
    __builtin_prefetch(a_);
    __builtin_prefetch(x_);
    a_ += 64;
    x_ += 64;
  }

 private:
  const char* a_;
  const char* x_;
};

/// The vectors that a step turns to after its product. A CPU fetches their blocks meanwhile.
template <class Real>
struct Upcoming {
  const Real* vectors[5] = {};

  /// Asks for one of so many shares of a block of `size` reals.
  [[gnu::always_inline]] void fetch(int block, int size, int share, int shares) const {
    constexpr int line = 64 / sizeof(Real);
    const int first = size / line * share / shares * line;
    const int end = size / line * (share + 1) / shares * line;
    for (const Real* vector : vectors) {
      if (vector == nullptr) return;
      for (int k = first; k < end; k += line)
        __builtin_prefetch(vector + std::ptrdiff_t{block} * size + k, 0, 2);
    }
  }
};

// Where a step works: some rows of one column of a block, which it treats as one complex number.

/// As many consecutive rows as fill the vector register `Vector`.
template <class Real, class Vector>
struct AdjacentRows {
  using Pack = Vector;

  KOKKOS_FORCEINLINE_FUNCTION static Pack read(const Real* from) {
    Pack value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  KOKKOS_FORCEINLINE_FUNCTION static void write(Real* to, const Pack& value) {
    std::memcpy(to, &value, sizeof value);
  }
  /// From an array with one element per row.
  KOKKOS_FORCEINLINE_FUNCTION static Pack read_plain(const Real* from) { return read(from); }
  /// A CPU packs nothing.
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION static Pack repack(const Pack& pack, const Function& /*of_element*/) {
    return pack;
  }
};

/// A few numbers in a GPU lane's registers, with the arithmetic of a vector register. A step then
/// issues the loads for all of them before its first store, and waits for memory only once.
template <class Real, int size>
struct Registers {
  Real value[size];

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION static Registers of(const Function& element) {
    Registers result;
    KOKKR_UNROLL
    for (int i = 0; i < size; ++i) result.value[i] = element(i);
    return result;
  }
  KOKKOS_FORCEINLINE_FUNCTION Registers operator+(const Registers& other) const {
    return of([&](int i) { return value[i] + other.value[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Registers operator-(const Registers& other) const {
    return of([&](int i) { return value[i] - other.value[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Registers operator*(const Registers& other) const {
    return of([&](int i) { return value[i] * other.value[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Registers operator*(Real factor, const Registers& a) {
    return of([&](int i) { return factor * a.value[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Registers absolute(const Registers& a) {
    return of([&](int i) { return absolute(a.value[i]); });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend void operator+=(Real& sum, const Registers& terms) {
    KOKKR_UNROLL
    for (int i = 0; i < size; ++i) sum += terms.value[i];
  }
};

/// Every fourth row. Those past the first `present` lie outside the block, and count as zero.
template <class Real, int size>
struct SpacedRows {
  using Pack = Registers<Real, size>;
  int stride, present;

  KOKKOS_FORCEINLINE_FUNCTION Pack read(const Real* from) const {
    return Pack::of([&](int i) { return i < present ? from[i * stride] : Real{0}; });
  }
  KOKKOS_FORCEINLINE_FUNCTION void write(Real* to, const Pack& pack) const {
    KOKKR_UNROLL
    for (int i = 0; i < size; ++i) {
      if (i < present) to[i * stride] = pack.value[i];
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION Pack read_plain(const Real* from) const {
    return SpacedRows{4, present}.read(from);
  }
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION static Pack repack(const Pack& pack, const Function& of_element) {
    return Pack::of([&](int i) { return of_element(pack.value[i]); });
  }
};

/// Of a complex number, which lie a plane apart unless the rows have their own overloads.
template <class Rows, class Real>
KOKKOS_FORCEINLINE_FUNCTION Complex<typename Rows::Pack> read_parts(const Rows& rows,
                                                                    const Real* from, int plane) {
  return {rows.read(from), rows.read(from + plane)};
}

template <class Rows, class Real>
KOKKOS_FORCEINLINE_FUNCTION void write_parts(const Rows& rows, Real* to, int plane,
                                             const Complex<typename Rows::Pack>& value) {
  rows.write(to, value.re);
  rows.write(to + plane, value.im);
}

template <class Real, class Rows>
struct Place {
  using Value = Complex<typename Rows::Pack>;
  Rows rows;
  int block, row, offset, plane;

  /// The same place in another block, which is zero if its index is negative.
  KOKKOS_FORCEINLINE_FUNCTION Value load(const Real* vector, int other_block) const {
    return other_block < 0 ? Value{} : Place{rows, other_block, row, offset, plane}.load(vector);
  }
  KOKKOS_FORCEINLINE_FUNCTION Value load(const Real* vector) const {
    return read_parts(rows, vector + index(), plane);
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(Real* vector, const Value& value) const {
    write_parts(rows, vector + index(), plane, value);
  }
  KOKKOS_FORCEINLINE_FUNCTION Value load(const Real* vector, const Packing& packing) const {
    const auto unpack = [&](Real stored) { return packing.unpack(stored); };
    const Value stored = load(vector);
    return {Rows::repack(stored.re, unpack), Rows::repack(stored.im, unpack)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(Real* vector, const Value& value,
                                         const Packing& packing) const {
    const auto pack = [&](Real plain) { return packing.pack(plain); };
    store(vector, {Rows::repack(value.re, pack), Rows::repack(value.im, pack)});
  }
  KOKKOS_FORCEINLINE_FUNCTION void clear(Real* vector) const { store(vector, Value{}); }
  KOKKOS_FORCEINLINE_FUNCTION std::ptrdiff_t index() const {
    return std::ptrdiff_t{block} * (2 * plane) + offset;
  }
};

/// A diagonal matrix for each source: a vector on X's pattern whose blocks have one column. In
/// every layout, that column's rows lie in their order.
template <class Real>
struct Diagonal {
  const Real* values = nullptr;
  int plane = 0;

  template <class Rows>
  KOKKOS_FORCEINLINE_FUNCTION auto at(const Place<Real, Rows>& here) const {
    const Real* first = values + std::ptrdiff_t{here.block} * (2 * plane) + here.row;
    return typename Place<Real, Rows>::Value{here.rows.read_plain(first),
                                             here.rows.read_plain(first + plane)};
  }
};

/// The product that a sweep hands to its step: A X, or one computed already, or with neither, zero.
template <class Real>
struct Factors {
  const Real* a = nullptr;
  const Real* x = nullptr;
  const Real* product = nullptr;
  Diagonal<Real> diagonal = {};  // if there is one, it adds to A
  bool a_in_halves = false;      // even in a sweep without it; see halves.hpp
};

/// Sums over the rows of one scalar column.
template <class T, int size>
struct Sums {
  T value[size + (size > 0 ? 0 : 1)] = {};

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add(int index, const Term& term) {
    value[index] += term;
  }
  /// A complex sum takes two places.
  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add(int index, const Complex<Term>& term) {
    value[index] += term.re;
    value[index + 1] += term.im;
  }
  KOKKOS_FORCEINLINE_FUNCTION Sums& operator+=(const Sums& other) {
    for (int k = 0; k < size; ++k) value[k] += other.value[k];
    return *this;
  }
};

template <class Real>
struct TileInput {
  const Task* tasks;
  const Pair* pairs;
  int task_count;
  int rows, columns;  // of a block of X
  Factors<Real> factors;
  const int* running;        // per source, its active columns; null means all
  Real* partials;            // [slot][column of the block][sum]
  bool shares_rows = false;  // see Plan
  Horizon horizon = {};

  /// Or 0.
  int square_size() const { return rows == columns ? rows : 0; }

  KOKKOS_FORCEINLINE_FUNCTION bool skips(const Task& task) const {
    const bool is_hidden = horizon.hides(task.block);
    return (running != nullptr && running[task.source] == 0) || is_hidden;
  }
  KOKKOS_FORCEINLINE_FUNCTION int pair_count(const Task& task) const {
    return factors.a != nullptr ? task.pair_count : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION Real& partial(const Task& task, int column, int sums, int sum) const {
    return partials[(std::ptrdiff_t{task.slot} * columns + column) * sums + sum];
  }
};

/// Runs a step's update at one place, where the tile has `computed` the product.
template <class Step, class Real, class Rows, class Update, class Total>
KOKKOS_FORCEINLINE_FUNCTION void update_place(const TileInput<Real>& input, const Update& update,
                                              const Place<Real, Rows>& here,
                                              const typename Place<Real, Rows>::Value& computed,
                                              Total& sums, const Packing& of_x = {}) {
  if constexpr (Step::multiplies) {
    const Factors<Real>& factors = input.factors;
    auto product = factors.product != nullptr ? here.load(factors.product) : computed;
    if (factors.diagonal.values != nullptr)
      product = product + factors.diagonal.at(here) * here.load(factors.x, of_x);
    update(here, product, sums);
  } else {
    update(here, sums);
  }
}

/// Whether there is such a column in a task's block, and the step works on it.
template <class Layout, class Step>
KOKKOS_FORCEINLINE_FUNCTION bool works_on(const Layout& layout, const Step& step, const Task& task,
                                          int column) {
  return column < layout.columns && step.active(task.source * layout.columns + column);
}

/// Runs a step on the rows first_row + 4 i of such a column, `size` at a time. Their products are
/// `y`.
template <int size, class Real, class Layout, class Step, int rows>
KOKKOS_FORCEINLINE_FUNCTION void update_column(const TileInput<Real>& input, const Layout& layout,
                                               const Step& step, const Task& task, int first_row,
                                               int column, const Complex<Real> (&y)[rows],
                                               Sums<Real, Step::sums>& sums,
                                               const Packing& of_x = {}) {
  using Rows = SpacedRows<Real, size>;
  using Pack = typename Rows::Pack;
  const auto update = step.on_column(task, task.source * layout.columns + column);
  KOKKR_UNROLL
  for (int first = 0; first + size <= rows; first += size) {
    const int row = first_row + 4 * first;
    // In this form it is a constant, where it can be.
    const int present = layout.rows / 4 - (row >> 2) + ((row & 3) < layout.rows % 4 ? 1 : 0);
    if (present <= 0) break;
    const Place<Real, Rows> here{{layout.vector_offset(4, 0), present},
                                 task.block,
                                 row,
                                 layout.vector_offset(row, column),
                                 layout.vector_plane()};
    const Complex<Pack> computed{
        Pack::of([&](int i) { return i < present ? y[first + i].re : 0; }),
        Pack::of([&](int i) { return i < present ? y[first + i].im : 0; })};
    update_place<Step>(input, update, here, computed, sums, of_x);
  }
}

/// A complex product from three real ones: re re, im im, and (re + im)(re + im).
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Complex<T> from_three_products(const T& re, const T& im,
                                                           const T& both) {
  return {re - im, both - re - im};
}

/// Loads what no kernel that is running writes. Kepler caches global memory only on this path.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read_only(const T* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 350
  return __ldg(from);
#else
  return *from;
#endif
}

}  // namespace kokkr::detail
