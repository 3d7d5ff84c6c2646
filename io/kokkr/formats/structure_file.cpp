#include <algorithm>
#include <cctype>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/formats/structure_file.hpp>

namespace kokkr::io {

std::size_t StructureChoices::frame_of(const TextFile& file, std::size_t frames) const {
  detail::require(
      frame || frames == 1,
      "{}: the file holds {} frames; choose one with structure.frame, from 0, or -1 for "
      "the last",
      file.name, frames);
  const auto all = static_cast<std::int64_t>(frames);
  const std::int64_t wanted = frame.value_or(0);
  detail::require(wanted >= -all && wanted < all,
                  "{}: structure.frame is {}, but the file holds {} frame{}", file.name, wanted,
                  frames, frames == 1 ? "" : "s");
  return wanted < 0 ? all + wanted : wanted;
}

std::string StructureChoices::name_of(int type, const Scanner& line) const {
  if (type >= 1 && type <= detail::count(types)) return types[type - 1];
  if (!needs_names) return fmt::to_string(type);
  if (types.empty())
    line.fail(R"(the species are only numbered; name them, as in structure.types = ["Cu", "Zr"])");
  line.fail("this is of type {}, but structure.types names the types 1 to {}", type, types.size());
}

std::optional<std::string_view> element_of(std::string_view label) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  const std::optional<int> z = detail::atomic_number(
      label.substr(0, std::find_if_not(label.begin(), label.end(), is_letter) - label.begin()));
  return z ? std::optional(detail::chemical_symbol(*z)) : std::nullopt;
}

NamedStructure parse_structure(const TextFile& file, const StructureChoices& choices) {
  for (const auto parse : {parse_lammps_dump, parse_lammps_data, parse_poscar, parse_cif}) {
    if (std::optional<NamedStructure> atoms = parse(file, choices)) return std::move(*atoms);
  }
  return parse_xyz(file, choices);
}

}  // namespace kokkr::io
