// The potentials of the Juelich KKR codes. They hold V without the nucleus, on the mesh
// r_i = b (exp(a i) - 1). That of a full potential leaves this form at the muffin-tin radius.
#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>

#include <kokkr/formats/potential.hpp>

namespace kokkr::io {
namespace {

struct JuelichHeader {
  double z = 0, fermi = 0, muffin_tin = 0;
  double a = 0, b = 0;
  int points = 0, core_states = 0;
  bool with_radii = false;  // each line has r, dr/di and V
};

/// Whether the lines from this one on begin with so many numbers each.
bool has_numbers(Scanner scanner, std::initializer_list<std::size_t> counts, bool remarks = false) {
  for (const std::size_t numbers : counts) {
    if ((remarks ? leading_numbers : numbers_in)(scanner.rest()).size() != numbers) return false;
    scanner.next_line();
  }
  return true;
}

Scanner& next_of_entry(Scanner& scanner) {
  if (!scanner.next_line()) scanner.fail("the file ends within a potential's header");
  return scanner;
}

int read_points(Scanner& scanner) {
  return scanner.integer("the number of points", RadialTable::min_points, 1000000);
}

void check_mesh(const JuelichHeader& header, const Scanner& line) {
  if (!(header.z >= 0 && header.z <= 200)) line.fail("Z is {}; it must be from 0 to 200", header.z);
  if (!(header.a > 1e-6 && header.b > 1e-20 &&
        header.b * std::expm1(header.a * (header.points - 1)) < 1e4))
    line.fail("a = {} and b = {} give no mesh that ascends to less than 10,000 Bohr", header.a,
              header.b);
}

void read_mesh(Scanner& scanner, JuelichHeader& header) {
  header.a = next_of_entry(scanner).number("the mesh's a");
  header.b = scanner.number("the mesh's b");
  check_mesh(header, scanner);
}

/// Three lengths; Z; the outer radius, the Fermi level and a shift; N; a and b; the number of core
/// states and a flag.
JuelichHeader read_standard_header(Scanner& scanner) {
  JuelichHeader header;
  header.muffin_tin = numbers_in(scanner.rest())[2];
  header.z = next_of_entry(scanner).number("Z");
  header.fermi = numbers_in(next_of_entry(scanner).rest())[1];
  header.points = read_points(next_of_entry(scanner));
  read_mesh(scanner, header);
  header.core_states = next_of_entry(scanner).integer("the number of core states", 0, 100);
  header.with_radii = scanner.integer("the format's flag", 0, 2) == 0;
  return header;
}

/// The number after "NAME =" in a text.
std::optional<double> assigned(std::string_view text, const char* name) {
  const std::string lower = lower_case(text.substr(0, 2000));
  std::smatch match;
  if (!std::regex_search(lower, match, std::regex(fmt::format(R"(\b{} *= *([-+.\de]+))", name))))
    return std::nullopt;
  return to_number(match.str(1));
}

/// The "general mesh", with Z in its titles: four lengths; N and two more counts; a and b; the
/// Fermi level and two shifts; the number of core states.
JuelichHeader read_general_header(Scanner& scanner, double z) {
  JuelichHeader header{z, 0, leading_numbers(scanner.rest())[2]};
  header.points = read_points(next_of_entry(scanner));
  read_mesh(scanner, header);
  header.fermi = next_of_entry(scanner).number("the Fermi level");
  header.core_states = next_of_entry(scanner).integer("the number of core states", 0, 100);
  return header;
}

RadialTable read_potential(Scanner& scanner, const JuelichHeader& header) {
  RadialTable table;
  scanner.skip_line();
  for (int i = 0; i < header.points; ++i) {
    if (!scanner.more()) scanner.fail("the file ends after {} of {} values of V", i, header.points);
    const double r = header.b * std::expm1(header.a * i);
    if (header.with_radii) {
      if (const double given = scanner.number("r"); std::abs(given - r) > 1e-4 * (r + header.b))
        scanner.fail("r is {}, but point {} of the mesh is at {}", given, i + 1, r);
      scanner.number("dr/di");
    }
    table.radii.push_back(r);
    table.values.push_back(r * scanner.number("V") - 2 * header.z);
  }
  if (!scanner.rest().empty())
    scanner.fail("the {} values of V end in the middle of this line", header.points);
  return table;
}

/// The core states, each with l and an energy and perhaps more. Then a full potential has a line of
/// four integers. Then the spherical part.
void read_entry(Scanner& scanner, JuelichHeader header, PotentialFile& file) {
  for (int state = 0; state < header.core_states; ++state) {
    if (leading_numbers(next_of_entry(scanner).rest()).size() != 2)
      scanner.fail("this should be core state {} of {}: l and an energy", state + 1,
                   header.core_states);
  }
  Scanner next = scanner;
  next.next_line();
  const bool is_full = next.rest().find('.') == std::string_view::npos && has_numbers(next, {4}) &&
                       numbers_in(next.rest())[0] > 0;
  if (is_full) {
    scanner = next;
    header.with_radii = false;
  }
  RadialTable& table = file.entries.emplace_back(read_potential(scanner, header));
  if (!file.fermi) file.fermi = header.fermi;
  if (!is_full) return;
  file.is_full = true;
  const double inner = std::round(std::log1p(header.muffin_tin / header.b) / header.a) + 1;
  if (!(inner >= RadialTable::min_points && inner <= header.points))
    next.fail("the muffin-tin radius of {} is not within this potential's mesh", header.muffin_tin);
  table.radii.resize(static_cast<std::size_t>(inner));
  table.values.resize(table.radii.size());
}

}  // namespace

std::optional<PotentialFile> parse_juelich_potentials(const TextFile& file) {
  Scanner scanner(file);
  PotentialFile result;
  std::string titles;
  std::string last_spin;
  for (int lines = 0; lines <= max_title_lines && scanner.next_line();) {
    const bool is_general = titles.find("general potential") != std::string::npos &&
                            has_numbers(scanner, {4, 3, 2, 3, 2}, true);
    if (!is_general && !has_numbers(scanner, {3, 1, 3, 1})) {
      if (result.entries.empty() || numbers_in(scanner.rest()).empty()) {
        titles += lower_case(scanner.rest()) + "\n";
        ++lines;
      } else if (!result.is_full) {
        scanner.fail("these numbers belong to no potential");
      }
      continue;
    }
    // As in those codes the order counts, since people swap an atom's entries to turn its moment.
    static const std::regex named_spin("spin[^a-z]{0,8}(do|up)");
    std::smatch match;
    const std::string spin = std::regex_search(titles, match, named_spin) ? match.str(1) : "";
    if (result.entries.empty()) result.two_spins = !spin.empty();
    if (spin == std::exchange(last_spin, spin) && !spin.empty() && result.two_spins &&
        result.entries.size() % 2 == 1)
      scanner.fail("this potential has the wrong spin; each atom needs down and then up");
    const JuelichHeader header =
        is_general ? read_general_header(scanner, assigned(titles, "z").value_or(-1))
                   : read_standard_header(scanner);
    read_entry(scanner, header, result);
    titles.clear();
    lines = 0;
  }
  if (result.entries.empty()) return std::nullopt;
  if (result.entries.size() == 1) result.two_spins = false;
  if (scanner.next_line())
    scanner.fail("no potential begins in the {} lines before this", max_title_lines);
  return result;
}

// An atom in jellium: a title; two lines of NAME = value; core states such as "1s -507.4"; V; END.
std::optional<PotentialFile> parse_juelich_element(const TextFile& file) {
  Scanner scanner(file);
  if (!scanner.find_heading("rws") || !assigned(scanner.rest(), "irs1")) return std::nullopt;
  const auto value = [&](const char* name) {
    const std::optional<double> found = assigned(scanner.rest(), name);
    if (!found) scanner.fail("this line has no value for {}", name);
    return *found;
  };
  JuelichHeader header;
  header.points = static_cast<int>(std::clamp<double>(value("irs1"), RadialTable::min_points, 1e6));
  header.b = value("br");
  header.a = std::log1p(value("s1") / header.b) / (header.points - 1);
  next_of_entry(scanner);
  header.z = value("ztoti");
  check_mesh(header, scanner);
  for (Scanner next = scanner; next.next_line() && leading_numbers(next.rest()).empty();)
    scanner = next;
  PotentialFile result{{read_potential(scanner, header)}};
  result.ends_at_sphere = false;
  if (scanner.next_line() && !leading_numbers(scanner.rest()).empty())
    scanner.fail("more than {} values of V follow", header.points);
  return result;
}

}  // namespace kokkr::io
