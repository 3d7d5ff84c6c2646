// The sum of a task's block products on a CPU.
#pragma once

#include <kokkr/block/tile/job.hpp>
#include <kokkr/block/tile/layout.hpp>

namespace kokkr::detail {

#ifndef __CUDA_ARCH__
/// The compiler's own vector type. Kokkos SIMD has no VSX, and is scalar in CUDA builds.
template <class Real>
struct VectorRegister;
template <>
struct VectorRegister<double> {
  using type = double __attribute__((vector_size(vector_bytes)));
};
template <>
struct VectorRegister<float> {
  using type = float __attribute__((vector_size(vector_bytes)));
};
#endif

template <class Real>
struct BlockProduct {
  /// The three real products of from_three_products, one plane after the other.
  alignas(64) Real planes[3 * max_block_size * max_block_size];

  void compute(const Job<Real>& job, const Task& task);
};

}  // namespace kokkr::detail
