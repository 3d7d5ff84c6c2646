// A linear system from parts that are in memory.
#pragma once

#include <variant>

#include <kokkr/formats/stored_system.hpp>
#include <kokkr/io/problem.hpp>

namespace kokkr::io {

struct ProblemPart {
  /// Entries must be tidy.
  using Contents = std::variant<detail::ScalarMatrix, StoredSystem>;

  std::string name;  // for messages
  Contents contents;
};

/// As read_problem does with what its files hold.
Problem assemble_problem(ProblemPart problem, std::optional<ProblemPart> rhs,
                         std::optional<ProblemPart> guess, std::optional<int> block_size);

}  // namespace kokkr::io
