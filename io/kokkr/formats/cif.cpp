// Crystals from CIF. gemmi reads the syntax and knows the space groups.
#include <gemmi/cif.hpp>
#include <gemmi/numb.hpp>
#include <gemmi/symmetry.hpp>
#include <gemmi/unitcell.hpp>

#include <kokkr/base/require.hpp>
#include <kokkr/formats/cif.hpp>
#include <kokkr/formats/structure_file.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::io {
namespace {

namespace cif = gemmi::cif;
using detail::refuse;
using detail::require;

/// In Angstrom: positions that are closer are one, which the file has rounded.
constexpr double same_position = 0.05;
constexpr std::size_t max_operations = 2000;

std::string cif_text(const cif::Block& block, std::initializer_list<const char*> tags) {
  for (const char* tag : tags) {
    const std::string* value = block.find_value(tag);
    if (value != nullptr && !cif::is_null(*value)) return cif::as_string(*value);
  }
  return {};
}

gemmi::UnitCell cif_cell(const cif::Block& block) {
  const auto number = [&](const char* tag, double most, const char* absent) {
    const std::string text = cif_text(block, {tag});
    const double value = cif::as_number(text.empty() ? absent : text);
    require(value > 0.1 && value < most, "{} is {}; it must be from 0.1 to {}", tag, excerpt(text),
            most);
    return value;
  };
  gemmi::UnitCell cell(number("_cell_length_a", 1e4, ""), number("_cell_length_b", 1e4, ""),
                       number("_cell_length_c", 1e4, ""), number("_cell_angle_alpha", 179, "90"),
                       number("_cell_angle_beta", 179, "90"),
                       number("_cell_angle_gamma", 179, "90"));
  require(cell.volume > 1e-3 * cell.a * cell.b * cell.c, "the cell's angles span no volume");
  return cell;
}

const gemmi::SpaceGroup* named_group(const cif::Block& block, const gemmi::UnitCell& cell) {
  std::string name = cif_text(block, {"_space_group_name_H-M_alt", "_symmetry_space_group_name_H-M",
                                      "_space_group_IT_number", "_symmetry_Int_Tables_number"});
  if (name.empty()) return nullptr;
  const std::string origin = cif_text(block, {"_space_group_IT_coordinate_system_code"});
  if ((origin == "1" || origin == "2") && name.find(':') == std::string::npos) name += ":" + origin;
  const gemmi::SpaceGroup* group = gemmi::find_spacegroup_by_name(name, cell.alpha, cell.gamma);
  require(group != nullptr, "the space group {} is unknown, and the file lists no operations",
          excerpt(name));
  require((group->ext != '1' && group->ext != '2') || name.find(':') != std::string::npos,
          "the space group {} has two choices of origin; add :1 or :2 to its name", excerpt(name));
  return group;
}

/// The file's own list counts for more than a name, which may mean several settings.
std::vector<gemmi::Op> cif_operations(cif::Block& block, const gemmi::UnitCell& cell) {
  std::vector<gemmi::Op> operations;
  for (const char* tag : {"_space_group_symop_operation_xyz", "_symmetry_equiv_pos_as_xyz",
                          "_space_group_symop.operation_xyz"}) {
    for (const std::string& text : block.find_values(tag)) {
      require(text.size() < 100 && operations.size() < max_operations,
              "the list of operations is too long");
      operations.push_back(gemmi::parse_triplet(cif::as_string(text)));
    }
    if (!operations.empty()) return operations;
  }
  require(!block.has_tag("_space_group_symop_magn_operation.xyz"),
          "magnetic space groups are not read");
  if (const std::string hall =
          cif_text(block, {"_space_group_name_Hall", "_symmetry_space_group_name_Hall"});
      !hall.empty())
    return gemmi::symops_from_hall(hall.c_str()).all_ops_sorted();
  const gemmi::SpaceGroup* group = named_group(block, cell);
  return group != nullptr ? group->operations().all_ops_sorted()
                          : std::vector{gemmi::Op::identity()};
}

gemmi::Fractional image_of(const gemmi::Fractional& site, const gemmi::Op& operation) {
  const auto [x, y, z] = operation.apply_to_xyz({site.x, site.y, site.z});
  return {x, y, z};
}

/// Makes 0.3333 a third: the mean of the images that fall on the site itself.
gemmi::Fractional symmetrised(const gemmi::Fractional& site,
                              const std::vector<gemmi::Op>& operations,
                              const gemmi::UnitCell& cell) {
  gemmi::Vec3 sum;
  int images = 0;
  for (const gemmi::Op& operation : operations) {
    const gemmi::Fractional step = (image_of(site, operation) - site).wrap_to_zero();
    if (cell.orthogonalize_difference(step).length() > same_position) continue;
    sum += step;
    ++images;
  }
  return site + gemmi::Fractional(sum / std::max(images, 1));
}

std::string cif_species(const std::string& symbol) {
  if (const auto element = element_of(symbol)) return std::string(*element);
  return lower_case(symbol) == "d" ? "H" : symbol;
}

NamedStructure read_block(cif::Block& block) {
  const gemmi::UnitCell cell = cif_cell(block);
  const std::vector<gemmi::Op> operations = cif_operations(block, cell);
  const auto in_bohr = [&](const gemmi::Fractional& point) {
    const gemmi::Position r = cell.orthogonalize(point);
    return angstrom * Vector3{r.x, r.y, r.z};
  };
  NamedStructure all;
  all.structure.cell = {in_bohr({1, 0, 0}), in_bohr({0, 1, 0}), in_bohr({0, 0, 1})};
  enum { x, y, z, symbol, label, occupancy };
  for (auto row : block.find("_atom_site_", {"fract_x", "fract_y", "fract_z", "?type_symbol",
                                             "?label", "?occupancy"})) {
    require(row.has2(symbol) || row.has2(label), "a site has neither a type_symbol nor a label");
    const std::string name = row.str(row.has2(symbol) ? symbol : label);
    const double share = row.has2(occupancy) ? cif::as_number(row[occupancy]) : 1;
    require(
        std::abs(share - 1) < 0.005,
        "a site of {} has the occupancy {}; kokkr needs one atom on each site. For a random alloy, "
        "give an ordered file, structure.repeat and structure.species",
        excerpt(name), share);
    gemmi::Fractional site(cif::as_number(row[x]), cif::as_number(row[y]), cif::as_number(row[z]));
    require(site.length() < 1000, "a site of {} has no proper position", excerpt(name));
    require(all.structure.positions.size() < max_sites, "there are more than {} atoms", max_sites);
    site = symmetrised(site, operations, cell);
    for (const gemmi::Op& operation : operations)
      all.add(cif_species(name), in_bohr(image_of(site, operation).wrap_to_unit()));
  }
  require(all.structure.sites() > 0, "_atom_site_fract_x, y and z list no sites");
  all.structure = detail::without_repeated_atoms(all.structure, same_position * angstrom);
  return all;
}

}  // namespace

std::optional<NamedStructure> parse_cif(const TextFile& file, const StructureChoices& choices) {
  const std::optional<Scanner> first = first_cif_block(file);
  if (!first) return std::nullopt;
  // Blank lines stand for the titles, so that gemmi's messages have the right line.
  std::string text(first->line_number() - 1, '\n');
  text.append(first->rest().data(), file.text.data() + file.text.size());
  if (text.find("\r\n") == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  text += '\n';
  cif::Document document;
  try {
    document = cif::read_memory(text.data(), text.size(), file.name.c_str());
  } catch (const std::exception& error) {
    refuse("not valid CIF: {}", error.what());
  }
  std::vector<cif::Block*> crystals;
  for (cif::Block& block : document.blocks) {
    if (block.has_tag("_atom_site_fract_x")) crystals.push_back(&block);
  }
  require(!crystals.empty(), "{}: no block of this CIF has _atom_site_fract_x", file.name);
  cif::Block& chosen = *crystals[choices.frame_of(file, crystals.size())];
  try {
    return read_block(chosen);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    refuse("{}: {}", file.name, error.what());
  }
}

}  // namespace kokkr::io
