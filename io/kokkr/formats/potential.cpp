#include <algorithm>

#include <kokkr/base/require.hpp>
#include <kokkr/formats/potential.hpp>

namespace kokkr::io {

PotentialFile parse_potentials(TextFile file) {
  const bool is_padded = file.text.find('\0') != std::string::npos;
  std::replace(file.text.begin(), file.text.end(), '\0', ' ');
  for (const auto parse : {parse_juelich_potentials, parse_juelich_element, parse_must_potential}) {
    if (is_padded && parse != parse_must_potential) continue;
    if (std::optional<PotentialFile> found = parse(file)) return std::move(*found);
  }
  detail::require(!is_padded, "{}: {}", file.name, not_text);
  return {{parse_potential_table(file)}};
}

}  // namespace kokkr::io
