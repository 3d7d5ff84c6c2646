// The choices that are made once, when a product or a solver is planned.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace kokkr {

/// The arithmetic that multiplies blocks.
enum class Tile {
  automatic,  ///< the fastest that the execution space has
  vector,     ///< vector registers; on every CPU
  portable,   ///< plain Kokkos; anywhere
  tensor,     ///< tensor cores; on Ampere and later GPUs
};

constexpr std::string_view name(Tile tile) {
  return std::array{"automatic", "vector", "portable", "tensor"}.at(static_cast<int>(tile));
}

struct PlanOptions {
  Tile tile = Tile::automatic;
  /// For each source (block column of X), the member of A that acts on it. Empty means member 0.
  std::vector<int> member;
};

}  // namespace kokkr
