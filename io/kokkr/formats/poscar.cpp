// VASP's POSCAR, in Angstrom: a title; a scale, or a volume if negative, or a scale for each of x,
// y and z; three cell vectors; the species; their counts; "Selective dynamics" or not; "Direct" or
// "Cartesian"; and a line for each atom. Remarks may follow the fields of any line. An XDATCAR
// has more frames, each with or without the lines above "Direct".
#include <algorithm>
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/formats/structure_file.hpp>

namespace kokkr::io {
namespace {

std::string_view without_remark(std::string_view line) {
  return trimmed(line.substr(0, line.find_first_of("!#")));
}

/// One cell vector may be damaged, and will then be named.
bool begins_poscar(Scanner scanner) {
  const std::size_t scales = leading_numbers(scanner.rest()).size();
  // XYZ begins alike if the names follow the positions.
  const bool may_be_xyz = scales == 3 || scanner.rest().find('.') == std::string_view::npos;
  int vectors = 0;
  for (int axis = 0; axis < 3 && scanner.next_line(); ++axis) {
    const std::string_view line = without_remark(scanner.rest());
    vectors += (may_be_xyz ? numbers_in(line) : leading_numbers(line)).size() == 3 ? 1 : 0;
  }
  return (scales == 1 || scales == 3) && vectors >= 2;
}

/// A title may be a number too.
bool is_scale_line(const Scanner& scanner) {
  Scanner next = scanner;
  next.next_line();
  return begins_poscar(scanner) && leading_numbers(next.rest()).size() != 1;
}

Vector3 next_vector(Scanner& scanner, std::string_view what) {
  if (!scanner.next_line()) scanner.fail("the file ends before {}", what);
  return {scanner.number("x", "!#"), scanner.number("y", "!#"), scanner.number("z", "!#")};
}

Vector3 scaled(const Vector3& factors, const Vector3& v) {
  return {factors.x * v.x, factors.y * v.y, factors.z * v.z};
}

/// Returns the factors that bring the file's lengths to Bohr.
Vector3 read_scaled_cell(Scanner& scanner, Structure& structure) {
  const Scanner at_scale = scanner;
  std::vector<double> scales = leading_numbers(scanner.rest());
  for (Vector3& vector : structure.cell)
    vector = next_vector(scanner, "its three cell vectors are given");
  if (scales.size() == 1)
    scales.assign(3, scales[0] < 0 ? std::cbrt(-scales[0] / structure.volume()) : scales[0]);
  if (!(std::min({scales[0], scales[1], scales[2]}) > 0))
    at_scale.fail("the scale must be positive, or one negative volume");
  const Vector3 factors = angstrom * Vector3{scales[0], scales[1], scales[2]};
  for (Vector3& vector : structure.cell) vector = scaled(factors, vector);
  return factors;
}

struct PoscarHeader {
  Structure cell;
  Vector3 factors{};
  std::string_view title;
  std::vector<std::string> names;  // none before VASP 5
  std::vector<int> counts;
  int sites = 0;
};

/// To the line after the counts. VASP wraps both lists after twenty entries.
PoscarHeader read_poscar_header(Scanner& scanner, std::string_view title) {
  PoscarHeader header;
  header.title = title;
  header.factors = read_scaled_cell(scanner, header.cell);
  while (scanner.next_line() && leading_numbers(scanner.rest()).empty()) {
    for (const std::string& name : words_in(without_remark(scanner.rest())))
      header.names.push_back(name.substr(0, name.find_first_of("_/", 1)));  // as in Cu_pv/6a2f546d
  }
  do {
    for (std::size_t left = leading_numbers(scanner.rest()).size(); left > 0; --left) {
      header.counts.push_back(
          static_cast<int>(scanner.whole("a count of atoms", 0, max_sites - header.sites, "!#")));
      header.sites += header.counts.back();
    }
    if (header.counts.size() > header.names.size() && !header.names.empty()) break;
  } while (scanner.next_line() && header.counts.size() % 20 == 0 &&
           !leading_numbers(scanner.rest()).empty());
  if (header.counts.size() != header.names.size() && !header.names.empty())
    scanner.fail("there are {} counts of atoms for {} species", header.counts.size(),
                 header.names.size());
  if (header.sites == 0) scanner.fail("no atoms are counted above this line");
  return header;
}

char first_letter(const Scanner& line) { return lower_case(line.rest().substr(0, 1))[0]; }

bool is_position(const Scanner& line) { return leading_numbers(line.rest()).size() >= 3; }

struct PoscarFrame {
  std::size_t header;
  Scanner mode;  // at "Direct" or "Cartesian"
};

/// Goes to the line after the atoms and their velocities, which a blank line or a heading sets off.
void pass_positions(Scanner& scanner, int sites) {
  std::int64_t spacing = 0;  // of the lines, of which every other may be blank
  std::int64_t previous = scanner.line_number();
  for (int site = 0; site < sites && scanner.next_line(); ++site) {
    if (site == 0) spacing = scanner.line_number() - previous;
    previous = scanner.line_number();
  }
  scanner.next_line();
  const Scanner first = scanner;
  int rows = 0;
  for (; is_position(scanner); scanner.next_line()) ++rows;
  if (rows > 0 && (rows != sites || first.line_number() - previous <= spacing))
    first.fail("more positions follow than the {} atoms that the counts add up to", sites);
}

/// Goes to the next frame, or to its header, and says if there is one.
bool find_frame(Scanner& scanner) {
  if (lower_case(scanner.rest()).find("configuration=") != std::string::npos) return true;
  Scanner next = scanner;
  if (scanner.rest().empty() || !next.next_line() || !is_scale_line(next)) return false;
  Scanner names = next;  // a CONTCAR's lattice velocities look like a scale and a cell
  for (int line = 0; line < 4; ++line) names.next_line();
  if (is_position(names) && names.rest().find('.') != std::string_view::npos) return false;
  scanner = next;
  return true;
}

/// The elements that follow all positions, or none.
std::vector<std::string_view> labels_of(Scanner scanner, int sites) {
  std::vector<std::string_view> labels;
  for (int site = 0; site < sites && scanner.next_line(); ++site) {
    const std::vector<std::string_view> fields = scanner.fields();
    std::string_view last =
        fields.size() == 6 && fields[3].size() == 1 && fields[4].size() == 1 ? "" : fields.back();
    last.remove_prefix(std::min(last.find_first_not_of("!#"), last.size()));
    const std::optional<std::string_view> element = element_of(last);
    if (!element) return {};
    labels.push_back(*element);
  }
  return labels;
}

/// Before VASP 5 they stood in the title, if anywhere.
std::vector<std::string> names_of(const PoscarHeader& header, const StructureChoices& choices,
                                  const Scanner& line) {
  if (!header.names.empty()) return header.names;
  std::vector<std::string> names = words_in(without_remark(header.title));
  const auto is_element = [](const std::string& name) {
    return detail::atomic_number(name).has_value();
  };
  if (choices.types.empty() && names.size() == header.counts.size() &&
      std::all_of(names.begin(), names.end(), is_element))
    return names;
  names.clear();
  for (int type = 1; type <= detail::count(header.counts); ++type)
    names.push_back(choices.name_of(type, line));
  return names;
}

NamedStructure read_positions(const PoscarHeader& header, Scanner scanner,
                              const StructureChoices& choices) {
  const bool cartesian = first_letter(scanner) == 'c' || first_letter(scanner) == 'k';
  const std::vector<std::string_view> labels = labels_of(scanner, header.sites);
  const bool by_labels =
      detail::count(labels) == header.sites && header.names.empty() && choices.types.empty();
  const std::vector<std::string> names =
      by_labels ? std::vector<std::string>() : names_of(header, choices, scanner);
  NamedStructure atoms;
  const auto& cell = atoms.structure.cell = header.cell.cell;
  for (int species = 0, site = 0; species < detail::count(header.counts); ++species) {
    for (int left = header.counts[species]; left > 0; --left, ++site) {
      const Vector3 v = next_vector(scanner, "all its atoms are given");
      const std::string_view name = by_labels ? labels[site] : names[species];
      if (site < detail::count(labels) && element_of(name).value_or(labels[site]) != labels[site])
        scanner.fail("this atom is labelled {}, but the counts make it {}", labels[site],
                     excerpt(name));
      atoms.add(name, cartesian ? scaled(header.factors, v)
                                : v.x * cell[0] + v.y * cell[1] + v.z * cell[2]);
    }
  }
  return atoms;
}

}  // namespace

std::optional<NamedStructure> parse_poscar(const TextFile& file, const StructureChoices& choices) {
  Scanner scanner(file);
  std::string_view title;
  for (int line = 0;; ++line) {
    if (line > max_title_lines || !scanner.next_line()) return std::nullopt;
    if (is_scale_line(scanner)) break;
    title = scanner.rest();
  }
  std::vector<PoscarHeader> headers;
  std::vector<PoscarFrame> frames;
  do {
    if (is_scale_line(scanner)) headers.push_back(read_poscar_header(scanner, title));
    if (first_letter(scanner) == 's') scanner.next_line();
    if (std::string_view("ckdf").find(first_letter(scanner)) == std::string_view::npos)
      scanner.fail("this line must say Direct or Cartesian");
    frames.push_back({headers.size() - 1, scanner});
    pass_positions(scanner, headers.back().sites);
  } while (find_frame(scanner));
  const PoscarFrame& frame = frames[choices.frame_of(file, frames.size())];
  return read_positions(headers[frame.header], frame.mode, choices);
}

}  // namespace kokkr::io
