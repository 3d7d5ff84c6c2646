// The sum of a task's block products on a CPU.
#pragma once

#include <kokkr/block/tile/input.hpp>
#include <kokkr/block/tile/layout.hpp>

namespace kokkr::detail {

#ifndef __CUDA_ARCH__
/// The compiler's own vector types: a whole register, and at most `narrow_rows` of one. Kokkos SIMD
/// has no VSX, and is scalar in CUDA builds.
template <class Real>
struct VectorRegister;
template <>
struct VectorRegister<double> {
  using Wide = double __attribute__((vector_size(vector_bytes)));
  using Narrow = double __attribute__((vector_size(vector_bytes < 32 ? 16 : 32)));
};
template <>
struct VectorRegister<float> {
  using Wide = float __attribute__((vector_size(vector_bytes)));
  using Narrow = float __attribute__((vector_size(16)));
};

template <class Real>
using WideRows = AdjacentRows<Real, typename VectorRegister<Real>::Wide>;
template <class Real>
using NarrowRows = AdjacentRows<Real, typename VectorRegister<Real>::Narrow>;
#endif

template <class Real>
struct BlockProduct {
  /// The real plane and the imaginary one. A third is room to work in.
  alignas(64) Real planes[3 * max_block_size * max_block_size];

  void compute(const TileInput<Real>& input, const Task& task, const Upcoming<Real>& upcoming);
};

}  // namespace kokkr::detail
