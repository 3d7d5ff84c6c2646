// MuST's potentials: a title, and the number of spins. Then for each spin, up first: a title; Z,
// two more numbers and the Fermi level; x0, x1 and N; N values of r V on a mesh that is even in x =
// ln r; the muffin-tin zero; a density and core levels. The components of a full potential may
// follow.
#include <algorithm>
#include <cmath>
#include <vector>

#include <kokkr/formats/potential.hpp>

namespace kokkr::io {
namespace {

RadialTable read_values(Scanner& scanner) {
  const double first = scanner.number("x0");
  const double last = scanner.number("x1");
  const int points = scanner.integer("the number of points", RadialTable::min_points, 1000000);
  if (!(first >= -50 && last <= 10 && last - first > 1e-3)) {
    scanner.fail("the mesh runs from ln r = {} to {}; it must ascend, between -50 and 10", first,
                 last);
  }
  RadialTable table{detail::logarithmic_mesh(std::exp(first), std::exp(last), points), {}};
  scanner.next_line();
  for (int i = 0; i < points; ++i) {
    if (!scanner.more()) scanner.fail("the file ends after {} of {} values of r V", i, points);
    table.values.push_back(scanner.number("r V"));
  }
  // If a line were missing, the values would have run on into what follows them.
  if (!scanner.rest().empty())
    scanner.fail("the {} values of r V end in the middle of this line", points);
  Scanner next = scanner;
  next.next_line();
  if (const std::vector<double> zero = leading_numbers(next.rest()); zero.size() == 1) {
    for (int i = 0; i < points; ++i) table.values[i] -= zero[0] * table.radii[i];
  }
  return table;
}

/// At the line from Z to the Fermi level, which the line of the mesh follows.
bool begins_spin(Scanner scanner) {
  if (numbers_in(scanner.rest()).size() != 4 || !scanner.next_line()) return false;
  const std::vector<double> mesh = numbers_in(scanner.rest());
  return mesh.size() >= 3 && mesh.size() <= 4 && mesh[0] < 0 && mesh[2] >= 1 &&
         scanner.fields().back().find('.') == std::string_view::npos;
}

/// lmax, and the numbers of components and of points.
bool begins_components(const Scanner& line) {
  const std::vector<double> numbers = numbers_in(line.rest());
  return numbers.size() == 4 && line.rest().find('.') == std::string_view::npos && numbers[0] > 0;
}

/// Whether this line and the next give 2p1/2 and 2p3/2 one energy, as only a calculation without
/// relativity does. Their columns are n, l, kappa and the energy.
bool lacks_spin_orbit_splitting(Scanner line) {
  const std::vector<double> first = leading_numbers(line.rest());
  if (first.size() != 4 || first[0] != 2 || first[1] != 1 || first[2] != 1) return false;
  line.next_line();
  return leading_numbers(line.rest()) == std::vector<double>{2, 1, -2, first[3]};
}

/// The line of the spins may end in an atom's name, and a 1 that swaps them.
bool swaps_spins(const Scanner& line) {
  const std::vector<std::string_view> fields = line.fields();
  return fields.size() >= 4 && fields.back() == "1" && !to_number(fields[fields.size() - 2]);
}

}  // namespace

std::optional<PotentialFile> parse_must_potential(const TextFile& file) {
  Scanner scanner(file);
  std::optional<Scanner> at_spins;
  for (int line = 0; !at_spins || !begins_spin(scanner); ++line) {
    const std::vector<double> numbers = leading_numbers(scanner.rest());
    if (numbers.size() >= 2 || (numbers.size() == 1 && scanner.fields().size() == 1))
      at_spins = scanner;
    if (line > max_title_lines || !scanner.next_line()) return std::nullopt;
  }
  const int spins = Scanner(*at_spins).integer("the number of spins", 1, 2);
  PotentialFile result{{}, spins == 2, numbers_in(scanner.rest())[3]};
  do {
    result.is_full = result.is_full || begins_components(scanner);
    result.is_nonrelativistic = result.is_nonrelativistic || lacks_spin_orbit_splitting(scanner);
    if (!begins_spin(scanner)) continue;
    scanner.next_line();
    result.entries.push_back(read_values(scanner));
  } while (scanner.next_line());
  if (static_cast<int>(result.entries.size()) != spins)
    at_spins->fail("this line announces {} spins, but the file holds {}", spins,
                   result.entries.size());
  if (!swaps_spins(*at_spins)) std::reverse(result.entries.begin(), result.entries.end());
  return result;
}

}  // namespace kokkr::io
