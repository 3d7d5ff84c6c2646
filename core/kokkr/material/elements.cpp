#include <algorithm>
#include <array>
#include <cctype>

#include <kokkr/material/elements.hpp>

namespace kokkr::detail {
namespace {

constexpr std::array<std::string_view, max_atomic_number> symbols{
    "H",  "He", "Li", "Be", "B",  "C",  "N",  "O",  "F",  "Ne", "Na", "Mg", "Al", "Si", "P",  "S",
    "Cl", "Ar", "K",  "Ca", "Sc", "Ti", "V",  "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Ga", "Ge",
    "As", "Se", "Br", "Kr", "Rb", "Sr", "Y",  "Zr", "Nb", "Mo", "Tc", "Ru", "Rh", "Pd", "Ag", "Cd",
    "In", "Sn", "Sb", "Te", "I",  "Xe", "Cs", "Ba", "La", "Ce", "Pr", "Nd", "Pm", "Sm", "Eu", "Gd",
    "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu", "Hf", "Ta", "W",  "Re", "Os", "Ir", "Pt", "Au", "Hg",
    "Tl", "Pb", "Bi", "Po", "At", "Rn", "Fr", "Ra", "Ac", "Th", "Pa", "U"};

/// Madelung's rule fills shells by n + l, and then by n. Its exceptions all put extra electrons
/// into a d shell, and take them from the shell that fills just before it.
struct Exception {
  std::string_view symbol;
  int n, extra_electrons;
};
constexpr Exception exceptions[] = {
    {"Cr", 3, 1}, {"Cu", 3, 1}, {"Nb", 4, 1}, {"Mo", 4, 1}, {"Ru", 4, 1}, {"Rh", 4, 1},
    {"Pd", 4, 2}, {"Ag", 4, 1}, {"La", 5, 1}, {"Ce", 5, 1}, {"Gd", 5, 1}, {"Ac", 6, 1},
    {"Th", 6, 2}, {"Pa", 6, 1}, {"U", 6, 1},  {"Pt", 5, 1}, {"Au", 5, 1}};

}  // namespace

std::string_view chemical_symbol(int atomic_number) { return symbols.at(atomic_number - 1); }

std::optional<int> atomic_number(std::string_view symbol) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  for (int z = 1; z <= max_atomic_number; ++z) {
    const std::string_view known = symbols[z - 1];
    if (std::equal(known.begin(), known.end(), symbol.begin(), symbol.end(), same_letter)) return z;
  }
  return std::nullopt;
}

double shortest_bond(int atomic_number) {
  return atomic_number <= 2 ? 1.4 : atomic_number <= 10 ? 2.07 : atomic_number <= 36 ? 3.5 : 3.9;
}

int core_electrons(int atomic_number) {
  // From each of these atomic numbers on.
  constexpr std::pair<int, int> cores[] = {{87, 86}, {82, 78}, {72, 68}, {55, 54}, {50, 46},
                                           {37, 36}, {32, 28}, {19, 18}, {11, 10}, {3, 2}};
  for (const auto& [first, electrons] : cores) {
    if (atomic_number >= first) return electrons;
  }
  return 0;
}

std::vector<Shell> ground_state(int atomic_number) {
  std::vector<Shell> shells;
  int left = atomic_number;
  for (int sum = 1; sum <= 8; ++sum) {
    for (int l = (sum - 1) / 2; l >= 0; --l) {
      shells.push_back({sum - l, l, std::min(left, 4 * l + 2)});
      left -= shells.back().electrons;
    }
  }
  const auto shell = [&](int n, int l) {
    return std::find_if(shells.begin(), shells.end(),
                        [&](const Shell& s) { return s.n == n && s.l == l; });
  };
  for (const auto& [symbol, n, extra] : exceptions) {
    if (symbol != symbols[atomic_number - 1]) continue;
    const auto d = shell(n, 2);
    (d->electrons > 0 ? shell(n + 1, 0) : shell(n - 1, 3))->electrons -= extra;
    d->electrons += extra;
  }
  shells.erase(
      std::remove_if(shells.begin(), shells.end(), [](const Shell& s) { return s.electrons == 0; }),
      shells.end());
  return shells;
}

}  // namespace kokkr::detail
