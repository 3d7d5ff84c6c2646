// Stores that leave the caches to other data. A CPU's go past them, and so need not first read the
// line that they fill. A GPU's are the first to leave.
#pragma once

namespace kokkr::detail {

#ifdef __CUDA_ARCH__
inline constexpr bool has_streaming_stores = true;

/// Of two doubles.
template <class Register>
__device__ __forceinline__ void store_streaming(Register& to, const Register& value) {
  __stcs(reinterpret_cast<double2*>(&to), reinterpret_cast<const double2&>(value));
}

__device__ inline void finish_streaming() {}
#elif defined(__AVX__)
inline constexpr bool has_streaming_stores = true;

/// Of a whole vector register, to a place that is aligned as one.
template <class Register>
[[gnu::always_inline]] inline void store_streaming(Register& to, const Register& value) {
  asm("vmovntpd %1, %0" : "=m"(to) : "v"(value));
}

/// Other threads see this thread's streaming stores only afterwards.
inline void finish_streaming() { asm volatile("sfence" ::: "memory"); }
#else
inline constexpr bool has_streaming_stores = false;

template <class Register>
void store_streaming(Register& to, const Register& value) {
  to = value;
}

inline void finish_streaming() {}
#endif

}  // namespace kokkr::detail
