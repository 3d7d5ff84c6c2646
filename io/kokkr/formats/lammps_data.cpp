// LAMMPS' data files: a title, lines of numbers and a keyword, and sections in any order.
#include <algorithm>
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/formats/lammps.hpp>

namespace kokkr::io {
namespace {

constexpr int max_header_lines = 200;

/// A line in lower case, before and after its "#".
struct LammpsLine {
  explicit LammpsLine(const Scanner& line) {
    const std::string text = lower_case(line.rest().substr(0, 1000));
    const std::size_t hash = std::min(text.find('#'), text.size());
    remark = words_in(text.substr(std::min(hash + 1, text.size())));
    for (const std::string& word : words_in(text.substr(0, hash))) {
      const std::optional<double> number = keyword.empty() ? to_number(word) : std::nullopt;
      if (number) numbers.push_back(*number);
      if (!number) keyword += (keyword.empty() ? "" : " ") + word;
    }
  }

  std::vector<double> numbers;  // that it begins with
  std::string keyword;          // the words after them
  Words remark;
};

bool is_data_file(Scanner scanner) {
  for (int line = 0; line < max_header_lines && scanner.next_line(); ++line) {
    const LammpsLine found(scanner);
    if (!found.numbers.empty() && (found.keyword == "xlo xhi" || found.keyword == "avec"))
      return true;
  }
  return false;
}

class DataParser {
 public:
  DataParser(const TextFile& file, const StructureChoices& choices)
      : scanner_(file), choices_(choices) {}

  NamedStructure parse() {
    std::optional<Scanner> atoms;
    for (scanner_.next_line(); !scanner_.rest().empty();) {
      const LammpsLine line(scanner_);
      if (line.numbers.empty() && line.keyword == "atoms") {
        atoms = scanner_;
      } else if (line.numbers.empty() &&
                 (line.keyword == "masses" || line.keyword == "atom type labels")) {
        read_names(line.keyword == "masses");
        continue;
      } else if (!atoms) {
        read_header_line(line);
      }
      scanner_.next_line();
    }
    if (!atoms) scanner_.fail("the file ends without a section Atoms");
    if (sites_ == 0) atoms->fail("the header does not give the number of atoms");
    scanner_ = *atoms;
    return read_atoms();
  }

 private:
  void read_header_line(const LammpsLine& line) {
    const auto numbers = [&](std::size_t wanted) {
      if (line.numbers.size() != wanted) scanner_.fail("{} needs {} numbers", line.keyword, wanted);
      return line.numbers;
    };
    auto& [a, b, c] = box_.cell;
    if (const std::size_t at = line.keyword.find("units = "); at != std::string::npos) {
      const std::string units = line.keyword.substr(at + 8);
      unit_ = length_unit(units.substr(0, units.find_first_of(", ")), scanner_);
    } else if (line.numbers.empty()) {
      return;
    } else if (line.keyword == "atoms") {
      sites_ = Scanner(scanner_).integer("the number of atoms", 1, max_sites);
    } else if (line.keyword == "atom types") {
      types_ = Scanner(scanner_).integer("the number of types", 1, max_type);
    } else if (line.keyword == "xlo xhi" || line.keyword == "ylo yhi" ||
               line.keyword == "zlo zhi") {
      *std::array{&a.x, &b.y, &c.z}[line.keyword[0] - 'x'] = numbers(2)[1] - numbers(2)[0];
    } else if (line.keyword == "xy xz yz") {
      std::tie(b.x, c.x, c.y) = std::tuple(numbers(3)[0], numbers(3)[1], numbers(3)[2]);
    } else if (line.keyword == "avec" || line.keyword == "bvec" || line.keyword == "cvec") {
      box_.cell[line.keyword[0] - 'a'] = {numbers(3)[0], numbers(3)[1], numbers(3)[2]};
    }
  }

  bool next_line() {
    while (scanner_.next_line() && scanner_.rest()[0] == '#') {
    }
    return !scanner_.rest().empty();
  }

  /// A label counts for more than the remark beside a mass.
  void read_names(bool of_masses) {
    while (next_line() && !leading_numbers(scanner_.rest()).empty()) {
      const Words remark = LammpsLine(scanner_).remark;
      const int type = scanner_.integer("the type", 1, max_type);
      if (!of_masses) {
        names_[type] = scanner_.word();
      } else if (const auto element = element_of(remark.empty() ? "" : remark[0])) {
        names_.try_emplace(type, *element);
      }
    }
  }

  /// The columns of the type and of x. Without a style, their number must tell.
  std::pair<int, int> columns_of(const Words& style) const {
    static const std::map<std::string, std::pair<int, int>> styles{
        {"atomic", {1, 2}}, {"spin", {1, 2}},   {"body", {1, 4}},      {"charge", {1, 3}},
        {"dipole", {1, 3}}, {"sphere", {1, 4}}, {"ellipsoid", {1, 4}}, {"molecular", {2, 3}},
        {"bond", {2, 3}},   {"angle", {2, 3}},  {"full", {2, 4}},      {"hybrid", {1, 2}}};
    if (const auto found = styles.find(style.empty() ? "" : style[0].substr(0, style[0].find('/')));
        found != styles.end())
      return found->second;
    const std::vector<double> row = LammpsLine(scanner_).numbers;
    const auto may_be_type = [&](int column) {
      return row[column] >= 1 && row[column] <= types_ && row[column] == std::floor(row[column]);
    };
    if (row.size() == 5 || row.size() == 8) return styles.at("atomic");
    if (row.size() == 7 || row.size() == 10) return styles.at("full");
    if ((row.size() == 6 || row.size() == 9) && may_be_type(1) != may_be_type(2))
      return styles.at(may_be_type(1) ? "charge" : "molecular");
    scanner_.fail(R"(the columns are not clear; name the style, as in "Atoms # charge")");
  }

  std::string name_of(std::string_view field) const {
    const std::optional<double> number = to_number(field);
    const auto labelled = std::find_if(names_.begin(), names_.end(), [&](const auto& entry) {
      return number ? entry.first == *number : entry.second == field;
    });
    if (labelled != names_.end() && choices_.types.empty()) return labelled->second;
    const double type = labelled != names_.end() ? labelled->first : number.value_or(0);
    if (type < 1 || type > types_ || type != std::floor(type))
      scanner_.fail("the type is {}; it must be from 1 to {}", excerpt(field), types_);
    return choices_.name_of(static_cast<int>(type), scanner_);
  }

  NamedStructure read_atoms() {
    const Words style = LammpsLine(scanner_).remark;
    next_line();
    const auto [type, x] = columns_of(style);
    LammpsAtoms atoms;
    for (int site = 0; site < sites_; ++site, next_line()) {
      if (leading_numbers(scanner_.rest()).empty())
        scanner_.fail("the section Atoms ends after {} of {}", site, sites_);
      const double id = scanner_.whole("the id", 0, 1e15);
      std::string name;
      for (int column = 1; column < x; ++column) {
        if (const std::string_view field = scanner_.word(); column == type) name = name_of(field);
      }
      atoms.add(id, name, {scanner_.number("x"), scanner_.number("y"), scanner_.number("z", "#")});
    }
    if (!leading_numbers(scanner_.rest()).empty())
      scanner_.fail("more atoms follow than the {} of the header", sites_);
    return atoms.sorted(box_, unit_, scanner_);
  }

  Scanner scanner_;
  const StructureChoices& choices_;
  Structure box_;
  double unit_ = angstrom;
  int sites_ = 0, types_ = max_type;
  std::map<int, std::string> names_;  // of the types
};

}  // namespace

std::optional<NamedStructure> parse_lammps_data(const TextFile& file,
                                                const StructureChoices& choices) {
  if (!is_data_file(Scanner(file))) return std::nullopt;
  choices.frame_of(file, 1);
  return DataParser(file, choices).parse();
}

}  // namespace kokkr::io
