// A plain table of r and V, as a program, a spreadsheet or a person writes it.
#include <algorithm>
#include <regex>
#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/formats/potential.hpp>
#include <kokkr/text/units.hpp>

namespace kokkr::io {
namespace {

using Fields = std::vector<std::string>;

/// Without quotes, and without empty fields.
Fields split(std::string_view line, std::string_view separators) {
  Fields fields;
  while (!line.empty()) {
    const std::size_t end = std::min(line.find_first_of(separators), line.size());
    if (end > 0) fields.emplace_back(line.substr(0, end));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return fields;
}

/// A comma is a decimal mark if something else already makes two columns.
Fields columns_of(std::string_view line) {
  line = trimmed(line.substr(0, line.find('#')));
  Fields fields = split(line, " \t;|\"");
  fields.erase(std::remove_if(fields.begin(), fields.end(),
                              [](const std::string& field) {
                                return field.find_first_not_of(',') == std::string::npos;
                              }),
               fields.end());
  const auto decimal_comma = [](const std::string& field) {
    return field.front() != ',' && field.back() != ',';
  };
  if (fields.size() == 2 && std::all_of(fields.begin(), fields.end(), decimal_comma)) return fields;
  fields = split(line, " \t;|\",");
  if (fields.size() != 1) return fields;
  std::string_view second = fields[0];  // Fortran's fields may touch
  if (!take_number(second) || second.empty()) return fields;
  return {fields[0].substr(0, fields[0].size() - second.size()), std::string(second)};
}

/// Whether a line speaks of other units than Bohr and Rydberg. One that follows a number, as in
/// "a = 3.61 angstrom", is that number's.
bool names_other_units(const std::string& line) {
  static const std::regex word(R"([-+.,\d]*\d\.?|(?:[a-z]|\xC3\x85|\xC3\xA5)+|[^\s])");
  static const std::regex not_a_unit("potential|term|energy|fock|part|plus|and|[-+]");
  const Fields words(std::sregex_token_iterator(line.begin(), line.end(), word), {});
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::string before = k > 0 ? words[k - 1] : "";
    const std::string after = k + 1 < words.size() ? words[k + 1] : "";
    const bool is_announced = before.find_first_of("([/_") == 0 || before == "in";
    if (to_number(before) || to_number(words[k]) ||
        (words[k][0] == 'h' && std::regex_match(after, not_a_unit)))
      continue;
    // These are also words, or begin "a.u.".
    if ((words[k] == "a" || words[k] == "as" || words[k] == "has" || words[k] == "pm") &&
        (!is_announced || words[k].back() == 's' || after == "." || after == "=" ||
         (before == "in" && after.size() > 1)))
      continue;
    for (const Quantity quantity : {Quantity::length, Quantity::energy}) {
      if (with_unit("1 " + words[k], quantity).value_or(1) != 1) return true;
    }
  }
  return false;
}

/// No line above the numbers may announce other units, or r V.
void check_heading(const Scanner& heading) {
  static const std::regex product(
      R"((^|[^a-z])(r( *(\*|\xC2\xB7|\xC3\x97) *| (x|times) |\.?)v|v[a-z_]*(\(r\))? *(\*|\xC2\xB7|\xC3\x97) *r([^a-z]|$)))");
  const std::string line = lower_case(heading.rest().substr(0, 300));
  if (names_other_units(line) || std::regex_search(line, product)) {
    heading.fail("the heading is {}, but the columns must be r in Bohr and V in Rydberg",
                 excerpt(heading.rest()));
  }
}

/// A row whose r is damaged must not pass for a title or a comment.
void check_not_a_row(const Scanner& line) {
  static const std::regex damaged(
      R"(^"?#(n/a|div/0!|ref!|value!|num!|name\?)|^[^#=:]*[ \t,;|"][-+]?\d*[.,]\d+([ed][-+]?\d+)?"?$)");
  if (line.rest().size() < 80 && std::regex_search(lower_case(line.rest()), damaged)) {
    line.fail("{} looks like a row whose r is not a number; start a title with \"# \"",
              excerpt(line.rest()));
  }
}

class TableParser {
 public:
  explicit TableParser(const TextFile& file) : scanner_(file) {}

  RadialTable parse() {
    while (scanner_.next_line()) {
      const Fields fields = columns_of(scanner_.rest());
      const bool numeric = !fields.empty() && to_number(with_point(fields[0]));
      if (!numeric && (fields.empty() || table_.radii.empty())) check_not_a_row(scanner_);
      if (table_.radii.empty() && !numeric) {
        if (headings_.size() < 1000) headings_.push_back(scanner_);
      } else if (!fields.empty()) {
        add_row(fields);
      }
    }
    if (detail::count(table_.radii) < RadialTable::min_points) {
      scanner_.fail("found {} rows of r and V; a table needs at least {}", table_.radii.size(),
                    RadialTable::min_points);
    }
    std::for_each(headings_.begin(), headings_.end(), check_heading);
    if (table_.radii[0] > table_.radii[1]) {
      std::reverse(table_.radii.begin(), table_.radii.end());
      std::reverse(table_.values.begin(), table_.values.end());
    }
    return table_;
  }

 private:
  static std::string with_point(std::string field) {
    std::replace(field.begin(), field.end(), ',', '.');
    return field;
  }

  double number(const std::string& field, std::string_view what) {
    const std::optional<double> value = to_number(with_point(field));
    if (!value) scanner_.fail("{} is {}, which is not a finite number", what, excerpt(field));
    seen_comma_ = seen_comma_ || field.find(',') != std::string::npos;
    seen_point_ = seen_point_ || field.find('.') != std::string::npos;
    if (seen_comma_ && seen_point_)
      scanner_.fail("numbers have both points and commas; write decimal points only");
    return *value;
  }

  void add_row(const Fields& fields) {
    if (fields.size() != 2)
      scanner_.fail("expected two columns, r and V, but found {}", fields.size());
    const double r = number(fields[0], "r");
    const double v = number(fields[1], "V");
    const std::vector<double>& radii = table_.radii;
    if (r < 0) scanner_.fail("r is {}; the first column is the radius", r);
    if (!radii.empty() &&
        (r == radii.back() || (radii.size() > 1 && (r > radii.back()) != (radii[1] > radii[0])))) {
      scanner_.fail("r is {} after {}; the radii must be in order, each once", r, radii.back());
    }
    table_.radii.push_back(r);
    table_.values.push_back(r * v);
  }

  Scanner scanner_;
  std::vector<Scanner> headings_;
  RadialTable table_;
  bool seen_comma_ = false, seen_point_ = false;
};

}  // namespace

RadialTable parse_potential_table(const TextFile& file) {
  RadialTable table = TableParser(file).parse();
  // At r = 0 a table can only guess V, and r V = 0 would be wrong for a nucleus.
  if (table.radii[0] == 0 && detail::count(table.radii) > RadialTable::min_points) {
    table.radii.erase(table.radii.begin());
    table.values.erase(table.values.begin());
  }
  return table;
}

}  // namespace kokkr::io
