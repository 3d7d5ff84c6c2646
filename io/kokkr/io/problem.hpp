// Puts a linear system together from files in any of the formats.
#pragma once

#include <optional>
#include <string>

#include <kokkr/block/host_system.hpp>

namespace kokkr::io {

struct ProblemFiles {
  std::string problem, rhs, guess;  // the last two may be empty
  std::optional<int> block_size;
};

struct Problem {
  detail::HostSystem system;
  std::optional<double> tolerance;  // if the file states one
  bool made_up_rhs;                 // b = A times ones
};

/// Tells each file's format from its content.
Problem read_problem(const ProblemFiles& files);

}  // namespace kokkr::io
