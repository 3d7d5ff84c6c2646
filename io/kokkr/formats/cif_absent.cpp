// Takes the place of cif.cpp in a build without gemmi.
#include <kokkr/formats/cif.hpp>
#include <kokkr/formats/structure_file.hpp>

namespace kokkr::io {

std::optional<NamedStructure> parse_cif(const TextFile& file, const StructureChoices& /*choices*/) {
  if (const std::optional<Scanner> block = first_cif_block(file))
    block->fail("this is a CIF, but this kokkr was built without gemmi");
  return std::nullopt;
}

}  // namespace kokkr::io
