// The potentials of the Juelich KKR codes, one entry for each atom and spin. Its lines: a title;
// three lengths; Z; the outer radius, the Fermi level and a shift; N; a and b; the number of core
// states and a flag; the core states. Then V without the nucleus, on r_i = b (exp(a i) - 1): N
// values if the flag is 1, and else N lines of r, dr/di and V.
#include <algorithm>
#include <cmath>

#include <kokkr/formats/potential.hpp>

namespace kokkr::io {
namespace {

/// How many numbers the first lines after the title have.
bool begins_entry(Scanner scanner) {
  for (const std::size_t numbers : {3, 1, 3, 1}) {
    if (numbers_in(scanner.rest()).size() != numbers) return false;
    scanner.next_line();
  }
  return true;
}

void next_of_entry(Scanner& scanner) {
  if (!scanner.next_line()) scanner.fail("the file ends within a potential's header");
}

void refuse_full_potential(Scanner scanner) {
  scanner.next_line();
  if (scanner.rest().find('.') == std::string_view::npos && numbers_in(scanner.rest()).size() == 4)
    scanner.fail("this is a full-potential file; kokkr takes spherical potentials only");
}

/// From the line after the title to the last value.
RadialTable read_entry(Scanner& scanner, std::optional<double>& fermi) {
  next_of_entry(scanner);
  const double z = scanner.number("Z");
  if (z < 0 || z > 200) scanner.fail("Z is {}; it must be from 0 to 200", z);
  next_of_entry(scanner);
  if (const std::vector<double> line = numbers_in(scanner.rest()); !fermi && line.size() == 3)
    fermi = line[1];
  next_of_entry(scanner);
  const int points = scanner.integer("the number of points", RadialTable::min_points, 1000000);
  next_of_entry(scanner);
  const double a = scanner.number("the mesh's a");
  const double b = scanner.number("the mesh's b");
  if (!(a > 1e-6 && b > 1e-20 && b * std::expm1(a * (points - 1)) < 1e4))
    scanner.fail("a = {} and b = {} give no mesh that ascends to less than 10,000 Bohr", a, b);
  next_of_entry(scanner);
  const int core_states = scanner.integer("the number of core states", 0, 100);
  const bool with_radii = scanner.integer("the format's flag", 0, 1) == 0;
  for (int state = 0; state < core_states; ++state) {
    next_of_entry(scanner);
    if (numbers_in(scanner.rest()).size() != 2)
      scanner.fail("this should be core state {} of {}: l and an energy", state + 1, core_states);
  }
  refuse_full_potential(scanner);

  RadialTable table;
  scanner.skip_line();
  for (int i = 0; i < points; ++i) {
    if (!scanner.more()) scanner.fail("the file ends after {} of {} values of V", i, points);
    const double r = b * std::expm1(a * i);
    if (with_radii) {
      if (const double given = scanner.number("r"); std::abs(given - r) > 1e-4 * (r + b))
        scanner.fail("r is {}, but point {} of the mesh is at {}", given, i + 1, r);
      scanner.number("dr/di");
    }
    table.radii.push_back(r);
    table.values.push_back(r * scanner.number("V") - 2 * z);
  }
  if (!scanner.rest().empty())
    scanner.fail("the {} values of V end in the middle of this line", points);
  return table;
}

}  // namespace

std::optional<PotentialFile> parse_juelich_potentials(const TextFile& file) {
  Scanner scanner(file);
  PotentialFile result;
  std::string titles;
  for (int lines = 0; lines <= max_title_lines && scanner.next_line(); ++lines) {
    if (!begins_entry(scanner)) {
      if (!result.entries.empty() && !numbers_in(scanner.rest()).empty())
        scanner.fail("these numbers belong to no potential");
      titles += lower_case(scanner.rest());
      continue;
    }
    if (result.entries.empty()) result.two_spins = titles.find("spin down") != std::string::npos;
    if (result.two_spins &&
        titles.find(result.entries.size() % 2 == 0 ? "spin up" : "spin down") != std::string::npos)
      scanner.fail("this potential has the wrong spin; each atom needs down and then up");
    result.entries.push_back(read_entry(scanner, result.fermi));
    titles.clear();
    lines = 0;
  }
  if (result.entries.empty()) return std::nullopt;
  if (result.entries.size() == 1) result.two_spins = false;
  if (scanner.next_line())
    scanner.fail("no potential begins in the {} lines before this", max_title_lines);
  return result;
}

}  // namespace kokkr::io
