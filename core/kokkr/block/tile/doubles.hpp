// Some doubles that are loaded by one instruction: a CPU's vector register, or a GPU's pair.
#pragma once

#include <kokkr/block/tile/layout.hpp>

namespace kokkr::detail {

template <int Size>
struct HostDoubles {
  using Type __attribute__((vector_size(8 * Size), aligned(8), may_alias)) = double;
};

template <int Size>
struct alignas(8 * Size) DeviceDoubles {
  using Type = DeviceDoubles;

  KOKKOS_FORCEINLINE_FUNCTION friend Type operator+(Type a, Type b) {
    for (int k = 0; k < Size; ++k) a.value[k] += b.value[k];
    return a;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Type operator*(double factor, Type a) {
    for (double& part : a.value) part *= factor;
    return a;
  }

  double value[Size];
};

/// At most `Most` of them.
template <int Most, class Space>
struct Doubles {
  static constexpr int widest = on_host<Space> ? vector_bytes / 8 : 2;
  static constexpr int size = Most < widest ? Most : widest;
  using Type =
      typename std::conditional_t<on_host<Space>, HostDoubles<size>, DeviceDoubles<size>>::Type;
};

}  // namespace kokkr::detail
