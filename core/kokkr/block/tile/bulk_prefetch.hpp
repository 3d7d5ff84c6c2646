// Asks for many lines in a GPU's second-level cache, where one instruction can do that.
#pragma once

#include <cstddef>

#include <kokkr/base/compiler.hpp>

namespace kokkr::detail {

/// Both the address and the bytes are multiples of 16.
template <class T>
KOKKR_ANYWHERE void prefetch_values([[maybe_unused]] const T* first, [[maybe_unused]] int count) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first),
               "r"(count * static_cast<int>(sizeof(T))));
#endif
}

template <class Real>
KOKKR_ANYWHERE void prefetch_block(const Real* blocks, std::ptrdiff_t block, int plane) {
  prefetch_values(blocks + block * 2 * plane, 2 * plane);
}

}  // namespace kokkr::detail
