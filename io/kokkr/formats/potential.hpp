// Spherical potentials from files. Each gives r V(r), in Rydberg and Bohr, nucleus included.
#pragma once

#include <optional>
#include <vector>

#include <kokkr/problem/scf_results.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {

inline constexpr double max_potential_bytes = 2e9;
inline constexpr std::size_t max_potential_padding = 80;  // MuST writes unset strings as NULs

struct PotentialFile {
  std::vector<RadialTable> entries;
  bool two_spins = false;            // it says that each atom has two entries, down and up
  std::optional<double> fermi = {};  // of its first entry, if it gives one
  bool is_full = false;  // the entries are only the spherical parts, within the muffin-tin spheres
  bool is_nonrelativistic = false;  // it shows that it was made so
  bool ends_at_sphere = true;       // or else the tables go on, and leave the radius open
};

/// Nothing if the file does not begin like one of these.
std::optional<PotentialFile> parse_must_potential(const TextFile& file);
std::optional<PotentialFile> parse_juelich_potentials(const TextFile& file);
std::optional<PotentialFile> parse_juelich_element(const TextFile& file);

/// Two columns, r and V.
RadialTable parse_potential_table(const TextFile& file);

/// Tells the format from the content.
PotentialFile parse_potentials(TextFile file);

/// An entry for each site and spin. The results must have all potentials.
std::string to_juelich(const ScfResults& results);

}  // namespace kokkr::io
