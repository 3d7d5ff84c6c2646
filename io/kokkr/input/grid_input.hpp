// The tables [potential] and [species], with the grid that [basis] asks for; docs/states.md
// describes them.
#pragma once

#include <kokkr/input/input.hpp>
#include <kokkr/problem/states_problem.hpp>

namespace kokkr::io {

// The table [basis]; docs/states.md describes it.

/// All but the spacing. A key of another kind only gives a warning, so that one file serves all.
void read_basis(const Input& basis, bool periodic_by_default, detail::HamiltonianProblem& problem,
                std::vector<std::string>& warnings);

/// Once the potential has been read: its parts that get functions.
void read_regions(const Input& basis, detail::HamiltonianProblem& problem);

/// How many points the potential needs along an axis, for that basis.
class GridChoice {
 public:
  GridChoice(const Input& basis, const detail::HamiltonianProblem& problem, double default_spacing);

  /// Of an axis that is so long, and has so many points already, if any. A free one is counted from
  /// its first point to its last.
  double points(double edge, std::optional<int> given) const;

  /// From one point to the next, along a free axis that had none.
  double step() const { return spacing() / (halved_ ? 2 : 1); }

  detail::Interpolation interpolation() const;

 private:
  double spacing() const;

  Input spacing_;
  bool periodic_, halved_;
  double cutoff_, default_spacing_;
};

/// From the cube that a table's `key` names, with its `value` and `length_unit`.
detail::Field read_cube(const Input& table, const char* key, NamedFiles& files);

/// As the table's `repeated_faces` says. Without that key, equal faces give a warning.
void drop_repeated_faces(const Input& table, bool periodic, detail::Field& field,
                         std::vector<std::string>& warnings);

/// One length for each of `most` axes, or a list of up to so many.
std::vector<double> read_edges(const Input& box, std::size_t least, std::size_t most);

detail::HamiltonianProblem read_hamiltonian(const Input& input, NamedFiles& files,
                                            std::vector<std::string>& warnings);

}  // namespace kokkr::io
