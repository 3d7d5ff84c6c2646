// Small KKR problems, and their results in one piece.
#pragma once

#include <numeric>

#include <kokkr/green/solver.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/problem/green_problem.hpp>

#include "support/plain.hpp"

namespace kokkr::test {

using detail::GreenProblem;

inline double touching_radius(const Structure& structure) {
  return detail::NeighbourSearch(structure).nearest_distance(0) / 2;
}

/// Touching square wells that make a metal, with every site a source.
inline GreenProblem well_crystal(const Crystal& crystal, int lmax, int zone_sites,
                                 const Values& energies) {
  GreenProblem problem;
  problem.structure = make_structure(crystal);
  problem.potentials.species = {{"well", {SquareWell{-2.7}}, touching_radius(problem.structure)}};
  problem.options.sources = detail::first_numbers(problem.structure.sites());
  problem.energies.points = energies;
  problem.options.lmax = lmax;
  problem.options.zone_sites = zone_sites;
  constexpr std::array smallest_clusters{13, 15, 19, 13};
  problem.options.screening.cluster_sites = smallest_clusters.at(static_cast<int>(crystal.lattice));
  return problem;
}

/// Wells of two depths at random, on sites that are all displaced differently.
inline GreenProblem well_glass(const std::array<int, 3>& cells, int lmax, int zone_sites,
                               const Values& energies) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82, 1, cells}, lmax, zone_sites, energies);
  problem.potentials.species = {{"A", {SquareWell{-2.7}}, 2.1}, {"B", {SquareWell{-2.0}}, 2.0}};
  Structure& structure = problem.structure;
  structure.species = random_alloy(structure.sites(), {0.6, 0.4}, 1);
  for (int site = 0; site < structure.sites(); ++site) {
    structure.positions[site] =
        structure.positions[site] +
        0.15 * Vector3{std::sin(1.1 * site), std::sin(2.3 * site + 1), std::sin(3.7 * site + 2)};
  }
  return problem;
}

/// Through the public plan.
inline GreenResults green(const GreenProblem& problem) {
  GreenPlan plan(problem.structure, problem.options);
  return problem.contour ? plan.solve(problem.potentials, *problem.contour)
                         : plan.solve(problem.potentials, problem.energies);
}

/// On machines of the test's own.
inline GreenResults green(const GreenProblem& problem, detail::Machine& machine,
                          detail::Machine* helper = nullptr,
                          const std::function<void(double)>& progress = {}) {
  detail::Communicator world;
  detail::Phases phases("test");
  const auto keep = [](detail::Machine* /*borrowed*/) {};
  detail::Setting setting{{}, world, phases, {}, {&machine, keep}, {helper, keep}};
  setting.execution.progress = progress;
  detail::GreenSolver solver(problem.structure, problem.options, setting);
  detail::RecordStore store;
  solver.solve(problem.potentials, problem.energies, store);
  return detail::gather_results(solver, problem.potentials, problem.energies, store);
}

inline Values as_complex(const std::vector<double>& values) {
  return {values.begin(), values.end()};
}

using detail::one_by_one;

}  // namespace kokkr::test
