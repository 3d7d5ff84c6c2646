// Small KKR problems.
#pragma once

#include <numeric>

#include <kokkr/kkr/green.hpp>

#include "support/plain.hpp"

namespace kokkr::test {

using detail::Crystal;
using detail::GreenProblem;
using detail::GreenResult;
using detail::Lattice;

/// Touching square wells that make a metal, with every site a source.
inline GreenProblem well_crystal(const Crystal& crystal, int lmax, int zone_sites,
                                 const Values& energies) {
  GreenProblem problem;
  problem.structure = detail::make_structure(crystal);
  problem.species = {{"well", detail::SquareWell{-2.7}, crystal.nearest_distance() / 2}};
  problem.sources.resize(problem.structure.sites());
  std::iota(problem.sources.begin(), problem.sources.end(), 0);
  problem.energies = energies;
  problem.lmax = lmax;
  problem.zone_sites = zone_sites;
  return problem;
}

inline GreenResult green(const GreenProblem& problem) {
  detail::Phases phases("test");
  return detail::solve_green(problem, *detail::default_machine(), phases);
}

inline Values as_complex(const std::vector<double>& values) {
  return {values.begin(), values.end()};
}

}  // namespace kokkr::test
