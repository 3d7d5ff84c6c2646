// Atoms from the files of other programs; docs/files.md describes them.
#pragma once

#include <map>
#include <optional>

#include <kokkr/material/elements.hpp>
#include <kokkr/material/structure.hpp>
#include <kokkr/text/text.hpp>
#include <kokkr/text/units.hpp>

namespace kokkr::io {

inline constexpr double max_structure_bytes = 2e9;
using detail::max_sites;

/// Along a direction that does not repeat, the cell vector may be anything.
struct NamedStructure {
  Structure structure;
  std::vector<std::string> names;  // of the species

  /// The number of a species, which is added if it is new. Letter case does not count.
  int species(std::string_view name) {
    const auto [entry, is_new] =
        numbers_.try_emplace(lower_case(name), static_cast<int>(names.size()));
    const std::optional<int> z = is_new ? detail::atomic_number(name) : std::nullopt;
    if (is_new) names.emplace_back(z ? detail::chemical_symbol(*z) : name);
    return entry->second;
  }

  void add(std::string_view name, const Vector3& position) {
    structure.species.push_back(species(name));
    structure.positions.push_back(position);
  }

 private:
  std::map<std::string, int> numbers_;
};

/// What a file leaves open.
struct StructureChoices {
  std::optional<int> frame = {};        // from 0, or from the end if negative
  std::vector<std::string> types = {};  // the names of the species 1, 2, ...
  bool needs_names = true;              // false if the input gives all sites new species

  /// Which of a file's frames is meant. Throws an InputError if that is not clear.
  std::size_t frame_of(const TextFile& file, std::size_t frames) const;

  /// `line` is blamed if the type has no name.
  std::string name_of(int type, const Scanner& line) const;
};

/// The element that a label such as Fe2+ or Cu_pv begins with.
std::optional<std::string_view> element_of(std::string_view label);

NamedStructure parse_xyz(const TextFile& file, const StructureChoices& choices);

/// Each gives nothing if the file does not begin like one.
std::optional<NamedStructure> parse_poscar(const TextFile& file, const StructureChoices& choices);
std::optional<NamedStructure> parse_cif(const TextFile& file, const StructureChoices& choices);
std::optional<NamedStructure> parse_lammps_data(const TextFile& file,
                                                const StructureChoices& choices);
std::optional<NamedStructure> parse_lammps_dump(const TextFile& file,
                                                const StructureChoices& choices);

/// Tells the format from the content.
NamedStructure parse_structure(const TextFile& file, const StructureChoices& choices = {});

}  // namespace kokkr::io
