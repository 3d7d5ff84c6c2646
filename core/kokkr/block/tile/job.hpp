// What a tile is given, and what it hands to a step. See sweep.hpp for the whole.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include <kokkr/base/complex.hpp>
#include <kokkr/block/schedule.hpp>

/// A GPU keeps an array in registers only if the loops over it are unrolled.
#ifdef __CUDA_ARCH__
#define KOKKR_UNROLL _Pragma("unroll")
#else
#define KOKKR_UNROLL
#endif

namespace kokkr::detail {

/// The product that a sweep hands to its step: A X, or one computed already, or with neither, zero.
template <class Real>
struct Factors {
  const Real* a = nullptr;
  const Real* x = nullptr;
  const Real* product = nullptr;
};

/// Sums over the rows of one scalar column.
template <class T, int size>
struct Sums {
  T value[size > 0 ? size : 1] = {};

  KOKKOS_FORCEINLINE_FUNCTION void add(int index, const T& term) { value[index] += term; }
  /// A complex sum takes two places.
  KOKKOS_FORCEINLINE_FUNCTION void add(int index, const Complex<T>& term) {
    value[index] += term.re;
    value[index + 1] += term.im;
  }
  KOKKOS_FORCEINLINE_FUNCTION Sums& operator+=(const Sums& other) {
    for (int k = 0; k < size; ++k) value[k] += other.value[k];
    return *this;
  }
};

inline constexpr int max_sums = 4;

template <class Real>
struct Job {
  const Task* tasks;
  const Pair* pairs;
  int task_count;
  int rows, columns;  // of a block of X
  Factors<Real> factors;
  const int* running;  // per source, its active columns; null means all
  double* partials;    // [column of the block][slot][sum]

  KOKKOS_FORCEINLINE_FUNCTION bool skips(const Task& task) const {
    return running != nullptr && running[task.source] == 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION int pair_count(const Task& task) const {
    return factors.a != nullptr ? task.pair_count : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION double& partial(const Task& task, int column, int sums,
                                              int sum) const {
    return partials[(std::ptrdiff_t{column} * task_count + task.slot) * sums + sum];
  }
};

/// A place in a block: one element, or as many rows of a column as fill the vector type `Pack`.
template <class Real, class Pack>
struct Place {
  int block, row, offset, plane;

  KOKKOS_FORCEINLINE_FUNCTION static Pack read(const Real* from) {
    if constexpr (std::is_same_v<Real, Pack>) {
      return *from;
    } else {
      Pack value;
      std::memcpy(&value, from, sizeof value);
      return value;
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION static void write(Real* to, const Pack& value) {
    if constexpr (std::is_same_v<Real, Pack>) {
      *to = value;
    } else {
      std::memcpy(to, &value, sizeof value);
    }
  }

  /// The same place in another block, which is zero if its index is negative.
  KOKKOS_FORCEINLINE_FUNCTION Complex<Pack> load(const Real* vector, int other_block) const {
    return other_block < 0 ? Complex<Pack>{} : Place{other_block, row, offset, plane}.load(vector);
  }
  KOKKOS_FORCEINLINE_FUNCTION Complex<Pack> load(const Real* vector) const {
    return {read(vector + index()), read(vector + index() + plane)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(Real* vector, const Complex<Pack>& value) const {
    write(vector + index(), value.re);
    write(vector + index() + plane, value.im);
  }
  KOKKOS_FORCEINLINE_FUNCTION void clear(Real* vector) const { store(vector, Complex<Pack>{}); }
  KOKKOS_FORCEINLINE_FUNCTION std::ptrdiff_t index() const {
    return std::ptrdiff_t{block} * (2 * plane) + offset;
  }

  /// The product here, given what the tile computed.
  KOKKOS_FORCEINLINE_FUNCTION Complex<Pack> product(const Factors<Real>& factors,
                                                    const Complex<Pack>& computed) const {
    return factors.product != nullptr ? load(factors.product) : computed;
  }
};

/// Runs a step on the rows first_row + 4 i of one column, whose products are `y`.
template <class Real, class Layout, class Step>
KOKKOS_FORCEINLINE_FUNCTION void update_column(const Job<Real>& job, const Layout& layout,
                                               const Step& step, const Task& task, int first_row,
                                               int column, const Complex<Real> (&y)[4],
                                               Sums<Real, Step::sums>& sums) {
  if (column >= layout.columns || !step.active(task.source * layout.columns + column)) return;
  const auto update = step.on_column(task, task.source * layout.columns + column);
  KOKKR_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int row = first_row + 4 * i;
    if (row >= layout.rows) break;
    const Place<Real, Real> here{task.block, row, layout.vector_offset(row, column),
                                 layout.vector_plane()};
    if constexpr (Step::multiplies) {
      update(here, here.product(job.factors, y[i]), sums);
    } else {
      update(here, sums);
    }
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
