// Spherical potentials from files. Each gives r V(r), in Rydberg and Bohr, nucleus included.
#pragma once

#include <optional>
#include <vector>

#include <kokkr/material/radial.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {

inline constexpr double max_potential_bytes = 2e9;

struct PotentialFile {
  std::vector<RadialTable> entries;
  bool two_spins = false;            // it says that each atom has two entries, down and up
  std::optional<double> fermi = {};  // of its first entry, if it gives one
};

/// Nothing if the file does not begin like one of these.
std::optional<PotentialFile> parse_must_potential(const TextFile& file);
std::optional<PotentialFile> parse_juelich_potentials(const TextFile& file);

/// Two columns, r and V.
RadialTable parse_potential_table(const TextFile& file);

/// Tells the format from the content.
inline PotentialFile parse_potentials(const TextFile& file) {
  if (std::optional<PotentialFile> entries = parse_juelich_potentials(file))
    return std::move(*entries);
  std::optional<PotentialFile> entry = parse_must_potential(file);
  return entry ? std::move(*entry) : PotentialFile{{parse_potential_table(file)}};
}

}  // namespace kokkr::io
