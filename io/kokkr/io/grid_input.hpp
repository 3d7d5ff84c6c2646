// The tables [potential], [basis] and [species]; docs/states.md describes them.
#pragma once

#include <kokkr/grid/states_problem.hpp>
#include <kokkr/io/named_files.hpp>

namespace kokkr::io {

/// From the cube that a table's `file` names, with its `value` and `length_unit`.
detail::Field read_cube(const Input& table, NamedFiles& files);

/// One length for each of `most` axes, or a list of up to so many.
std::vector<double> read_edges(const Input& box, std::size_t least, std::size_t most);

detail::GridProblem read_grid(const Input& input, NamedFiles& files,
                              std::vector<std::string>& warnings);

}  // namespace kokkr::io
