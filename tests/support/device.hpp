// Runs a host System through the library's public interface, so that a test needs no Kokkos.
#pragma once

#include <string>

#include <kokkr/block/plan_options.hpp>
#include <kokkr/krylov/options.hpp>

#include "support/plain.hpp"

namespace kokkr::test {

struct Target {
  Tile tile = Tile::automatic;
  bool host = false;    // the host's execution space in place of the default one
  bool single = false;  // precision
};

/// Each tile on each space of this build.
std::vector<Target> all_targets();
std::string name(const Target& target);

struct Solution {
  SolveReport report;
  Values x;
};

Values multiply(const System& system, const Target& target = {});
Solution solve(const System& system, const SolveOptions& options, const Target& target = {});

/// One after the other, on a single plan.
std::vector<Solution> solve_each(const std::vector<System>& systems, const SolveOptions& options,
                                 const Target& target = {});

inline SolveOptions to_tolerance(double tolerance, Method method = Method::tfqmr) {
  SolveOptions options;
  options.tolerance = tolerance;
  options.method = method;
  return options;
}

}  // namespace kokkr::test
