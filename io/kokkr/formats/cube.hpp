// Gaussian cube files; docs/states.md lists their variants.
#pragma once

#include <optional>

#include <kokkr/field/field.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {

inline constexpr double cube_value_bytes = 13.2;  // as kokkr writes them
inline constexpr double max_cube_bytes = 16e9;

/// What a file cannot tell.
struct CubeChoices {
  std::optional<int> value;  // from 1, where each point has several
  bool angstrom = false;     // even if the counts are positive
};

/// Lengths come in Bohr, and the values as they are.
detail::Field parse_cube(const TextFile& file, const CubeChoices& choices = {});

std::string to_cube(const detail::Field& field, const std::string& title);

}  // namespace kokkr::io
