// Spherical potentials from files. Each gives r V(r), in Rydberg and Bohr, nucleus included.
#pragma once

#include <optional>

#include <kokkr/io/text.hpp>
#include <kokkr/material/radial.hpp>

namespace kokkr::io {

inline constexpr double max_potential_bytes = 64e6;

/// Nothing if the file does not begin like one of MuST's.
std::optional<detail::RadialTable> parse_must_potential(const TextFile& file);

/// Two columns, r and V.
detail::RadialTable parse_potential_table(const TextFile& file);

/// Tells the format from the content.
inline detail::RadialTable parse_potential(const TextFile& file) {
  std::optional<detail::RadialTable> table = parse_must_potential(file);
  return table ? std::move(*table) : parse_potential_table(file);
}

}  // namespace kokkr::io
