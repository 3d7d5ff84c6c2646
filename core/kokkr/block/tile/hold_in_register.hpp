// GCC would rather load a value again for each x86 instruction that uses it, than keep it.
#pragma once

namespace kokkr::detail {

/// Of a whole vector register.
template <class Register>
[[gnu::always_inline]] inline Register hold_in_register(Register value) {
#ifdef __AVX__
  asm("" : "+v"(value));
#endif
  return value;
}

}  // namespace kokkr::detail
