// MuST's potentials: a title; the number of spins; a title; Z, two more numbers and the Fermi
// level; x0, x1 and N; then N values of r V on a mesh that is even in x = ln r. A density and core
// levels follow.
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
  return table;
}

}  // namespace

std::optional<PotentialFile> parse_must_potential(const TextFile& file) {
  Scanner scanner(file);
  std::vector<double> first;
  for (int line = 0; line < max_title_lines && first.empty() && scanner.next_line(); ++line) {
    first = numbers_in(scanner.rest());
  }
  const Scanner at_spins = scanner;
  if (first.empty() || first.size() > 2 || !scanner.next_line()) return std::nullopt;
  if (numbers_in(scanner.rest()).empty()) scanner.next_line();  // the title, which may be blank
  const std::vector<double> header = numbers_in(scanner.rest());
  if (header.size() != 4 || !scanner.next_line()) return std::nullopt;
  if (numbers_in(scanner.rest()).size() < 3) return std::nullopt;

  if (first[0] != 1)
    at_spins.fail("the potential has {} spins; kokkr reads files with one", first[0]);
  return PotentialFile{{read_values(scanner)}, false, header[3]};
}

}  // namespace kokkr::io
