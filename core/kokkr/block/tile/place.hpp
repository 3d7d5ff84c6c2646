// Where a step works: some rows of one column of a block, which it treats as one complex number.
#pragma once

#include <cstddef>
#include <cstring>

#include <kokkr/base/complex.hpp>
#include <kokkr/base/unroll.hpp>

namespace kokkr::detail {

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
};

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
    return {rows.read(vector + index()), rows.read(vector + index() + plane)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(Real* vector, const Value& value) const {
    rows.write(vector + index(), value.re);
    rows.write(vector + index() + plane, value.im);
  }
  KOKKOS_FORCEINLINE_FUNCTION void clear(Real* vector) const { store(vector, Value{}); }
  KOKKOS_FORCEINLINE_FUNCTION std::ptrdiff_t index() const {
    return std::ptrdiff_t{block} * (2 * plane) + offset;
  }
};

}  // namespace kokkr::detail
