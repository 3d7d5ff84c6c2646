// Extended XYZ, in Angstrom. Each frame has the number of atoms, a comment, and a line for each
// atom.
#include <algorithm>
#include <cmath>
#include <set>

#include <kokkr/base/numbers.hpp>
#include <kokkr/formats/structure_file.hpp>
#include <kokkr/formats/xyz_comment.hpp>

namespace kokkr::io {
namespace {

bool is_count(const Scanner& line) {
  return leading_numbers(line.rest()).size() == 1 && line.fields().size() == 1;
}

/// Four fields or more, with three numbers in a row.
bool looks_like_atom(Scanner line) {
  int in_a_row = 0;
  for (int fields = 1; !line.rest().empty(); ++fields) {
    in_a_row = to_number(line.word()) ? in_a_row + 1 : 0;
    if (in_a_row >= 3) return fields > 3 || !line.rest().empty();
  }
  return false;
}

/// Some programs give the cell after the atoms, as VEC1 to VEC3.
std::optional<int> cell_vector_of(Scanner line) {
  const std::string word = lower_case(line.word());
  if (word != "vec1" && word != "vec2" && word != "vec3") return std::nullopt;
  return word[3] - '1';
}

struct XyzFrame {
  int sites;
  Scanner comment, first_atom;
  std::vector<Scanner> cell_vectors = {};
};

/// Blank lines are passed over, so a blank comment shows only by the number of lines.
bool lacks_comment(Scanner scanner, int atoms) {
  if (Scanner next = scanner;
      scanner.rest().find_first_of("=:\"") != std::string_view::npos ||
      (atoms > 1 && next.next_line() && next.fields().size() != scanner.fields().size()))
    return false;
  int lines = 0;
  for (; lines <= atoms && looks_like_atom(scanner) && !cell_vector_of(scanner); ++lines)
    scanner.next_line();
  // One that is damaged ends the lines early, and is then blamed.
  return lines == atoms || (lines > 1 && lines < atoms);
}

/// From its first line to the first of the next frame, or to the end.
XyzFrame pass_frame(Scanner& scanner) {
  const int sites = scanner.integer("the number of atoms", 1, max_sites);
  scanner.next_line();
  XyzFrame frame{sites, scanner, scanner};
  if (lacks_comment(scanner, sites)) {
    frame.comment.skip_line();
  } else {
    scanner.next_line();
    frame.first_atom = scanner;
  }
  for (int site = 0; site < sites && scanner.next_line();) ++site;
  for (; !scanner.rest().empty() && !is_count(scanner); scanner.next_line()) {
    if (cell_vector_of(scanner)) {
      frame.cell_vectors.push_back(scanner);
    } else if (looks_like_atom(scanner) && scanner.rest()[0] != '#') {
      scanner.fail("more atoms follow than the {} that were announced", sites);
    }
  }
  return frame;
}

struct Columns {
  int species = 0, position = 1;
  enum class Numbers { unknown, atomic, types } numbers = Numbers::unknown;  // in the first
  bool is_guessed = false;
};

/// The position follows the first word, unless that follows the position.
Columns guess_columns(const Scanner& atom) {
  const std::vector<std::string_view> fields = atom.fields();
  const int word =
      static_cast<int>(std::find_if_not(fields.begin(), fields.end(), to_number) - fields.begin());
  const int species =
      word < detail::count(fields) && word <= 3 && (word == 3 || word + 3 < detail::count(fields))
          ? word
          : 0;
  return {species, species == 3 ? 0 : species + 1, Columns::Numbers::unknown, true};
}

/// Real files name columns that their lines lack. Four fields can mean one thing only.
Columns find_columns(const XyzComment& comment, const Scanner& atom) {
  const auto parts = comment.value("properties");
  if (!parts) return guess_columns(atom);
  std::map<std::string, int> places;
  int all = 0;
  for (std::size_t k = 0; k + 2 < parts->size(); k += 3) {
    places.try_emplace((*parts)[k], all);
    all += static_cast<int>(std::clamp(to_number((*parts)[k + 2]).value_or(0), 0.0, 100.0));
  }
  const auto first_of = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (const auto found = places.find(name); found != places.end()) return *found;
    }
    comment.line().fail("Properties must name species and pos");
  };
  const auto [name, species] =
      first_of({"species", "element", "symbols", "z", "numbers", "type", "types"});
  const int position = first_of({"pos", "positions", "position"}).second;
  const int fields = detail::count(atom.fields());
  if (fields == 4 && all != 4) return guess_columns(atom);
  if (fields != all && fields > 0)
    comment.line().fail("Properties names {} columns, but the first atom has {}", all, fields);
  return {species, position,
          name == "z" || name == "numbers" ? Columns::Numbers::atomic
          : name[0] == 't'                 ? Columns::Numbers::types
                                           : Columns::Numbers::unknown};
}

/// Gives the name, and leaves the line after the last field that counts.
std::string_view read_row(Scanner& line, const Columns& columns, Vector3& position) {
  std::string_view name;
  for (int column = 0; column <= std::max(columns.species, columns.position); ++column) {
    if (column == columns.position) {
      position = {line.number("x"), line.number("y"), line.number("z")};
      column += 2;
    } else if (const std::string_view word = line.word(); column == columns.species) {
      name = word;
    }
  }
  if (name.empty()) line.fail("the species is missing");
  if (const std::optional<double> z = to_number(name);
      z && (*z != std::floor(*z) || *z < 0 || *z > 1e6))
    line.fail("the species is {}; it must be a name or an atomic number", *z);
  return name;
}

/// Small numbers with few gaps are how LAMMPS and others count their types.
bool are_types(const XyzFrame& frame, const Columns& columns, const std::set<int>& numbers) {
  if (columns.numbers != Columns::Numbers::unknown)
    return columns.numbers == Columns::Numbers::types;
  return *numbers.rbegin() <= detail::count(numbers) + 2 ||
         lower_case(frame.comment.rest()).rfind("atoms. timestep", 0) == 0;
}

void name_numbered_species(const XyzFrame& frame, const Columns& columns,
                           const StructureChoices& choices, NamedStructure& atoms) {
  std::set<int> numbers;
  for (const std::string& name : atoms.names) {
    if (const std::optional<double> number = to_number(name))
      numbers.insert(static_cast<int>(*number));
  }
  if (numbers.empty()) return;
  const bool types = !choices.types.empty() || are_types(frame, columns, numbers);
  NamedStructure named;
  std::vector<int> new_species;
  for (std::string name : atoms.names) {
    if (const std::optional<double> number = to_number(name); number && types) {
      name = choices.name_of(static_cast<int>(*number), frame.first_atom);
    } else if (number >= 1 && number <= detail::max_atomic_number) {
      name = detail::chemical_symbol(static_cast<int>(number.value()));
    }
    new_species.push_back(named.species(name));
  }
  named.structure = std::move(atoms.structure);
  for (int& species : named.structure.species) species = new_species[species];
  atoms = std::move(named);
}

NamedStructure read_frame(const XyzFrame& frame, const StructureChoices& choices) {
  NamedStructure atoms;
  atoms.structure.periodic.fill(false);
  for (Scanner line : frame.cell_vectors) {
    const int axis = cell_vector_of(line).value();
    line.word();
    atoms.structure.cell[axis] =
        angstrom * Vector3{line.number("x"), line.number("y"), line.number("z")};
    atoms.structure.periodic[axis] = true;
  }
  const XyzComment comment(frame.comment);
  comment.read_cell(atoms.structure, !frame.cell_vectors.empty());

  Scanner line = frame.first_atom;
  const Columns columns = find_columns(comment, line);
  bool x_may_count = columns.is_guessed && columns.position > 0;
  double largest_x = 0;
  for (int site = 0; site < frame.sites; ++site, line.next_line()) {
    if (line.rest().empty()) line.fail("the file ends after {} of {} atoms", site, frame.sites);
    Vector3 position{};
    const std::string_view name = read_row(line, columns, position);
    atoms.add(name, angstrom * position);
    largest_x = std::max(largest_x, position.x);
    x_may_count = x_may_count && position.x >= 0 && position.x == std::floor(position.x) &&
                  to_number(line.word());
  }
  if (x_may_count && largest_x > 0)
    frame.first_atom.fail(
        "the first number after the species is always whole, so it may be an id and not x; name "
        "the "
        "columns in the comment, as in Properties=species:S:1:id:I:1:pos:R:3");
  name_numbered_species(frame, columns, choices, atoms);
  return atoms;
}

}  // namespace

NamedStructure parse_xyz(const TextFile& file, const StructureChoices& choices) {
  Scanner scanner(file);
  for (int line = 0; !scanner.next_line() || !is_count(scanner); ++line) {
    if (line == max_title_lines)
      Scanner(file).fail(
          "this is neither XYZ, which begins with the number of atoms, nor a POSCAR, a CIF or a "
          "file of LAMMPS");
  }
  std::vector<XyzFrame> frames;
  while (!scanner.rest().empty()) frames.push_back(pass_frame(scanner));
  return read_frame(frames[choices.frame_of(file, frames.size())], choices);
}

}  // namespace kokkr::io
