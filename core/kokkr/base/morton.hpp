// A space-filling curve: points that are close on it are close in space.
#pragma once

#include <array>
#include <cstdint>

namespace kokkr::detail {

/// Interleaves the lowest 21 bits, with the last axis fastest.
inline std::uint64_t morton_key(const std::array<int, 3>& at) {
  std::uint64_t key = 0;
  for (const int coordinate : at) {
    std::uint64_t bits = static_cast<std::uint64_t>(coordinate) & 0x1fffffU;
    bits = (bits | bits << 32U) & 0x1f00000000ffffU;
    bits = (bits | bits << 16U) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8U) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4U) & 0x10c30c30c30c30c3U;
    bits = (bits | bits << 2U) & 0x1249249249249249U;
    key = key << 1U | bits;
  }
  return key;
}

}  // namespace kokkr::detail
