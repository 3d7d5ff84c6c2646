// Stores that go past a CPU's caches, and so need not first read the line that they fill.
#pragma once

namespace kokkr::detail {

#ifdef __AVX__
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
