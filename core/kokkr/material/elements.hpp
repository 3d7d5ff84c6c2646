// The elements from hydrogen to uranium.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace kokkr::detail {

inline constexpr int max_atomic_number = 92;

/// For a chemical symbol in any letter case.
std::optional<int> atomic_number(std::string_view symbol);

std::string_view chemical_symbol(int atomic_number);

/// In Bohr: about the shortest bond that an element of this one's row forms with itself.
double shortest_bond(int atomic_number);

/// Those of the noble gas before it, and of full d and f shells that lie deep.
int core_electrons(int atomic_number);

struct Shell {
  int n, l, electrons;
};

/// The occupied shells of the neutral atom's ground state.
std::vector<Shell> ground_state(int atomic_number);

}  // namespace kokkr::detail
