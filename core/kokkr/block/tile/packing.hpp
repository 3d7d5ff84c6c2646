// Beside an A in halves, the vector that it multiplies is kept in halves too. A number is then
// split once, where it is stored, and not in each of its products. See halves.hpp.
#pragma once

#include <cmath>
#include <type_traits>

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda_fp16.h>
#endif

namespace kokkr::detail {

/// Of one column. A packed float holds the leading half of its scaled value, and then the trailing
/// one.
struct Packing {
  /// An element may grow to 256 times the norm, and else overflows. It is good to 2^-32 of the
  /// norm.
  static constexpr int norm_bits = 8;

  float scale = 0, inverse = 0;  // powers of two, or zero for plain numbers

  KOKKOS_FUNCTION static Packing for_norm(double norm) {
    int exponent = 0;
    frexp(fmax(norm, 1e-30), &exponent);
    return {ldexpf(1, norm_bits - exponent), ldexpf(1, exponent - norm_bits)};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_plain() const { return scale == 0; }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real pack(Real value) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (std::is_same_v<Real, float>) {
      const float leading = __half2float(__float2half_rn(value * scale));
      const __half2 halves = __floats2half2_rn(leading, fmaf(value, scale, -leading));
      if (!is_plain()) return reinterpret_cast<const float&>(halves);
    }
#endif
    return value;
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real unpack(Real stored) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (std::is_same_v<Real, float>) {
      const auto halves = reinterpret_cast<const __half2&>(stored);
      if (!is_plain()) return inverse * (__low2float(halves) + __high2float(halves));
    }
#endif
    return stored;
  }
};

/// Whether a step can multiply a packed vector.
template <class Step, class = void>
inline constexpr bool takes_packed = false;
template <class Step>
inline constexpr bool takes_packed<Step, std::void_t<decltype(&Step::packing_of_factor)>> = true;

}  // namespace kokkr::detail
