#include <algorithm>
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/input/green_tables.hpp>

namespace kokkr::io {
namespace {

constexpr double farthest = detail::farthest_position;

void only_with(const Input& table, std::string_view form,
               const std::vector<std::string_view>& keys) {
  for (const std::string_view key : keys) {
    if (table[key] && !table[form])
      table[key].fail(fmt::format("goes with structure.{} only", form));
  }
}

Crystal read_crystal(const Input& table) {
  Crystal crystal;
  crystal.lattice = static_cast<Lattice>(table["lattice"].choice({"fcc", "bcc", "sc", "hcp"}));
  crystal.constant = table["constant"].number(Quantity::length);
  if (const Input ratio = table["c_over_a"]) {
    if (crystal.lattice != Lattice::hcp) ratio.fail("is for the hcp lattice only");
    crystal.c_over_a = ratio.number(Quantity::pure);
  }
  return crystal;
}

/// The last three of a list.
Vector3 read_vector(const std::vector<Input>& list, Quantity quantity) {
  const auto part = [&](int back) {
    return list[list.size() - back].number(quantity, -farthest, farthest);
  };
  return {part(3), part(2), part(1)};
}

NamedStructure read_atoms(const Input& table) {
  const double unit =
      table["constant"] ? table["constant"].number(Quantity::length, 0.01, 1000) : 1;
  const Quantity quantity = table["constant"] ? Quantity::pure : Quantity::length;
  const bool fractional = table["fractional"].boolean_or(false);
  NamedStructure atoms;
  auto& cell = atoms.structure.cell;
  atoms.structure.periodic.fill(static_cast<bool>(table["cell"]));
  if (table["cell"] || fractional) {
    const std::vector<Input> vectors = table["cell"].list(3, 3);
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = unit * read_vector(vectors[axis].list(3, 3), quantity);
  }
  for (const Input& atom : table["atoms"].list(1, max_sites)) {
    if (!atom.is_list())
      atom.fail(R"(must be a species and a position, as in atoms = [["Cu", 0, 0, 0]])");
    const std::vector<Input> parts = atom.list(4, 4);
    const Vector3 v = read_vector(parts, fractional ? Quantity::pure : quantity);
    atoms.add(parts[0].text(),
              fractional ? v.x * cell[0] + v.y * cell[1] + v.z * cell[2] : unit * v);
  }
  return atoms;
}

NamedStructure read_file(const Input& table, NamedFiles& files) {
  StructureChoices choices;
  table["frame"].read(choices.frame);
  if (const Input types = table["types"]) {
    for (const Input& name : types.list(1, 1000)) choices.types.push_back(name.text());
  }
  choices.needs_names = !table["species"];
  return parse_structure(files.read(table["file"], max_structure_bytes), choices);
}

void read_periodic(const Input& flags, Structure& structure) {
  for (int axis = 0; flags && axis < 3; ++axis)
    structure.periodic[axis] = (flags.is_list() ? flags.list(3, 3)[axis] : flags).boolean();
}

void read_repeat(const Input& repeat, Structure& structure) {
  if (!repeat) return;
  std::array<int, 3> times{};
  for (int axis = 0; axis < 3; ++axis) times[axis] = repeat.list(3, 3)[axis].integer();
  structure = repeated(structure, times);
}

/// One species for all sites, or a random alloy.
NamedStructure occupied(Structure structure, const Input& table) {
  NamedStructure atoms;
  const Input species = table["species"];
  if (!species.is_table()) {
    if (table["seed"])
      table["seed"].fail("is for a random alloy, as in species = { Cu = 0.7, Zn = 0.3 }");
    structure.species.assign(structure.sites(), atoms.species(species.text()));
  } else {
    std::vector<std::string> names = species.keys();
    std::sort(names.begin(), names.end(),
              [](const auto& a, const auto& b) { return lower_case(a) < lower_case(b); });
    std::vector<double> shares;
    for (const std::string& name : names) {
      atoms.species(name);
      shares.push_back(species[name].number(Quantity::pure, 0, 1));
    }

    structure.species = random_alloy(structure.sites(), shares,
                                     table["seed"] ? table["seed"].integer(0, 2147483647) : 1);
  }
  atoms.structure = std::move(structure);
  return atoms;
}

}  // namespace

NamedStructure read_structure(const Input& table, NamedFiles& files) {
  table.at_most_one({"lattice", "atoms", "file"});
  table.at_most_one({"file", "constant"});
  only_with(table, "atoms", {"cell", "fractional"});
  only_with(table, "lattice", {"c_over_a"});
  only_with(table, "species", {"seed"});
  only_with(table, "file", {"frame", "types"});
  const bool crystal = !table["atoms"] && !table["file"];
  const Input place = table[crystal ? "lattice" : table["file"] ? "file" : "atoms"];
  if (!place) table.fail("needs a lattice, atoms or a file");

  NamedStructure atoms;
  if (crystal) {
    atoms.structure = make_structure(read_crystal(table));
  } else {
    atoms = table["file"] ? read_file(table, files) : read_atoms(table);
  }
  read_periodic(table["periodic"], atoms.structure);
  read_repeat(table["repeat"], atoms.structure);
  detail::straighten(atoms.structure);
  if (crystal || table["species"]) atoms = occupied(std::move(atoms.structure), table);
  atoms.structure = detail::validated(std::move(atoms.structure), atoms.names);
  return atoms;
}

}  // namespace kokkr::io
