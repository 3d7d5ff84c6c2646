// Small KKR problems, and their results in one piece.
#pragma once

#include <numeric>

#include <kokkr/green/collate.hpp>
#include <kokkr/green/green.hpp>
#include <kokkr/material/neighbours.hpp>

#include "support/plain.hpp"

namespace kokkr::test {

using detail::Crystal;
using detail::GreenProblem;
using detail::Lattice;

inline double touching_radius(const detail::Structure& structure) {
  return detail::NeighbourSearch(structure).nearest_distance(0) / 2;
}

/// Touching square wells that make a metal, with every site a source.
inline GreenProblem well_crystal(const Crystal& crystal, int lmax, int zone_sites,
                                 const Values& energies) {
  GreenProblem problem;
  problem.structure = detail::make_structure(crystal);
  problem.species = {{"well", {detail::SquareWell{-2.7}}, touching_radius(problem.structure)}};
  problem.sources.resize(problem.structure.sites());
  std::iota(problem.sources.begin(), problem.sources.end(), 0);
  problem.energies = energies;
  problem.lmax = lmax;
  problem.zone_sites = zone_sites;
  return problem;
}

/// Wells of two depths at random, on sites that are all displaced differently.
inline GreenProblem well_glass(const std::array<int, 3>& cells, int lmax, int zone_sites,
                               const Values& energies) {
  GreenProblem problem = well_crystal({Lattice::fcc, 6.82, 1, cells}, lmax, zone_sites, energies);
  problem.species = {{"A", {detail::SquareWell{-2.7}}, 2.1},
                     {"B", {detail::SquareWell{-2.0}}, 2.0}};
  detail::Structure& structure = problem.structure;
  structure.species = detail::random_alloy(structure.sites(), {0.6, 0.4}, 1);
  for (int site = 0; site < structure.sites(); ++site) {
    structure.positions[site] =
        structure.positions[site] + 0.15 * detail::Vector3{std::sin(1.1 * site),
                                                           std::sin(2.3 * site + 1),
                                                           std::sin(3.7 * site + 2)};
  }
  return problem;
}

/// The slabs follow each other, so its arrays are [spin][energy][source].
struct GreenResult : detail::GreenSlab, detail::GreenSites, detail::GreenSink {
  void take(const GreenSlab& slab) override {
    const auto append = [&](auto member) {
      (this->*member).insert((this->*member).end(), (slab.*member).begin(), (slab.*member).end());
    };
    append(&GreenSlab::green);
    append(&GreenSlab::off_diagonal);
    append(&GreenSlab::dos);
    append(&GreenSlab::residual);
    append(&GreenSlab::error_estimate);
    append(&GreenSlab::applications);
    append(&GreenSlab::status);
    append(&GreenSlab::phase_shifts);
  }
  void take(const GreenSites& sites) override { GreenSites::operator=(sites); }

  GreenProblem problem;  // as it was completed
  detail::Ending ending{};
  double electrons = 0;
};

inline GreenResult green(const GreenProblem& problem, detail::Machine& machine,
                         detail::Machine* helper = nullptr,
                         const std::function<void(double)>& progress = {}) {
  detail::Communicator world;
  detail::Phases phases("test");
  detail::RecordStore store;
  detail::Effort effort;
  GreenResult result;
  result.problem = problem;
  detail::complete_problem(result.problem, machine.for_each());
  detail::Setting setting{world, machine, phases, helper};
  if (progress) setting.progress = progress;
  result.ending = detail::solve_green(result.problem, setting, store, effort);
  result.electrons =
      detail::collate(result.problem, store, world, machine.for_each(), &result).electrons;
  return result;
}

inline GreenResult green(const GreenProblem& problem) {
  return green(problem, *detail::default_machine());
}

inline Values as_complex(const std::vector<double>& values) {
  return {values.begin(), values.end()};
}

inline void one_by_one(int tasks, const std::function<void(int)>& work) {
  for (int task = 0; task < tasks; ++task) work(task);
}

}  // namespace kokkr::test
