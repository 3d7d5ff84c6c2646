// LAMMPS' text dumps: for each frame the items of the time step, the count, the box and the atoms.
#include <algorithm>
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/formats/lammps.hpp>

namespace kokkr::io {
namespace {

/// The words after "ITEM:", in lower case.
Words item_of(const Scanner& line) {
  if (lower_case(line.rest().substr(0, 5)) != "item:") return {};
  return words_in(lower_case(line.rest().substr(5)));
}

bool has(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Returns the box's corner. A tilted box is given by the upright one around it.
Vector3 read_bounds(Scanner& scanner, Structure& box) {
  const Words item = item_of(scanner);
  const std::size_t columns = has(item, "abc") ? 4 : has(item, "xy") ? 3 : 2;
  std::array<std::vector<double>, 3> rows;
  for (int axis = 0; axis < 3; ++axis) {
    scanner.next_line();
    rows[axis] = numbers_in(scanner.rest());
    if (rows[axis].size() != columns)
      scanner.fail("this line of the box needs {} numbers", columns);
    rows[axis].resize(4);
    box.cell[axis] = {rows[axis][0], rows[axis][1], rows[axis][2]};
    const std::string& flags = item[std::max<std::size_t>(item.size(), 3) - 3 + axis];
    box.periodic[axis] = flags.size() != 2 || flags.find_first_not_of("fsm") != std::string::npos;
  }
  const auto& [x, y, z] = rows;
  if (columns == 4) return {x[3], y[3], z[3]};
  const auto [xy, xz, yz] = std::tuple(x[2], y[2], z[2]);
  const auto [left, right] = std::minmax({0.0, xy, xz, xy + xz});
  const Vector3 low{x[0] - left, y[0] - std::min(0.0, yz), z[0]};
  box.cell = {{{x[1] - right - low.x, 0, 0},
               {xy, y[1] - std::max(0.0, yz) - low.y, 0},
               {xz, yz, z[1] - low.z}}};
  return low;
}

class DumpColumns {
 public:
  explicit DumpColumns(const Scanner& heading) : names_(item_of(heading)) {
    names_.erase(names_.begin());
    if (names_.empty()) names_ = {"id", "type", "xs", "ys", "zs"};
    for (const std::string kind : {"", "u", "s", "su"}) {
      if (!has(names_, "x" + kind) || !has(names_, "y" + kind) || !has(names_, "z" + kind))
        continue;
      kind_ = kind;
      return;
    }
    heading.fail("the columns hold no positions");
  }

  bool is_scaled() const { return !kind_.empty() && kind_[0] == 's'; }

  void take(const Scanner& line) {
    fields_ = line.fields();
    if (fields_.size() != names_.size())
      line.fail("this atom has {} fields, for {} columns", fields_.size(), names_.size());
  }

  /// Empty if there is no such column.
  std::string_view operator[](std::string_view name) const {
    const std::size_t column = std::find(names_.begin(), names_.end(), name) - names_.begin();
    return column < fields_.size() ? fields_[column] : "";
  }

  double number(const std::string& name, const Scanner& line) const {
    const std::optional<double> value = to_number((*this)[name]);
    if (!value) line.fail("{} is {}, which is not a finite number", name, excerpt((*this)[name]));
    return *value;
  }

  Vector3 position(const Scanner& line) const {
    return {number("x" + kind_, line), number("y" + kind_, line), number("z" + kind_, line)};
  }

 private:
  Words names_;
  std::string kind_;  // what follows x in its name
  std::vector<std::string_view> fields_;
};

/// From "ITEM: NUMBER OF ATOMS".
NamedStructure read_dump_frame(Scanner scanner, double unit, const StructureChoices& choices) {
  scanner.next_line();
  const int sites = scanner.integer("the number of atoms", 1, max_sites);
  scanner.next_line();
  if (item_of(scanner).size() < 2 || item_of(scanner)[0] != "box")
    scanner.fail("this should be ITEM: BOX BOUNDS");
  Structure box;
  const Vector3 corner = read_bounds(scanner, box);
  scanner.next_line();
  if (item_of(scanner).empty() || item_of(scanner)[0] != "atoms")
    scanner.fail("this should be ITEM: ATOMS");
  DumpColumns row(scanner);
  LammpsAtoms atoms;
  std::string_view carbon;  // the type that is called so
  for (int site = 0; site < sites; ++site) {
    if (!scanner.next_line() || !item_of(scanner).empty())
      scanner.fail("the frame ends after {} of {} atoms", site, sites);
    row.take(scanner);
    const std::string_view given = row["element"].empty() ? row["typelabel"] : row["element"];
    if (given == "C" && carbon.empty()) carbon = row["type"];
    // Unless it is told the elements, LAMMPS calls every type C.
    const bool is_named = !given.empty() && (given != "C" || carbon == row["type"]) &&
                          (choices.types.empty() || row["type"].empty());
    const Vector3 v = row.position(scanner);
    atoms.add(
        row["id"].empty() ? 0 : row.number("id", scanner),
        is_named ? std::string(given)
                 : choices.name_of(static_cast<int>(std::clamp<double>(row.number("type", scanner),
                                                                       0, max_type)),
                                   scanner),
        row.is_scaled() ? corner + v.x * box.cell[0] + v.y * box.cell[1] + v.z * box.cell[2] : v);
  }
  if (scanner.next_line() && item_of(scanner).empty() && leading_numbers(scanner.rest()).size() > 1)
    scanner.fail("more atoms follow than the {} of the frame", sites);
  return atoms.sorted(box, unit, scanner);
}

}  // namespace

std::optional<NamedStructure> parse_lammps_dump(const TextFile& file,
                                                const StructureChoices& choices) {
  Scanner scanner(file);
  if (!scanner.find_heading("item:")) return std::nullopt;
  std::vector<Scanner> frames;
  double unit = angstrom;
  do {
    const Words item = item_of(scanner);
    if (item == Words{"number", "of", "atoms"}) frames.push_back(scanner);
    if (item == Words{"units"} && scanner.next_line())
      unit = length_unit(lower_case(scanner.rest()), scanner);
  } while (scanner.next_line());
  if (frames.empty()) return std::nullopt;
  return read_dump_frame(frames[choices.frame_of(file, frames.size())], unit, choices);
}

}  // namespace kokkr::io
