#include "trial.hpp"

#include <kokkr/green/solver.hpp>

namespace kokkr::driver {
namespace {

using detail::count;

constexpr int probed_energies = 12, probed_solves = 12, widest_mesh = 4;

/// So many of the indices below `size`, each in the middle of its stretch.
std::vector<int> spread_over(int size, int number) {
  std::vector<int> indices(std::min(size, number));
  for (int k = 0; k < count(indices); ++k)
    indices[k] = static_cast<int>((k + 0.5) * size / count(indices));
  return indices;
}

}  // namespace

Trial try_out(const detail::GreenProblem& problem,
              const std::shared_ptr<detail::Machine>& machine) {
  detail::Communicator alone;
  detail::Phases phases("setup");
  detail::RecordStore store;
  detail::Setting setting{{}, alone, phases, {}, machine, nullptr};
  setting.execution.cache_bytes = 0;
  detail::GreenSolver solver(problem.structure, problem.options, setting,
                             {problem.potentials.spins, problem.energies});
  solver.solve(problem.potentials, problem.energies, store);
  solver.collect(problem.potentials, problem.energies, store, nullptr);

  Trial trial{phases.seconds(), std::vector<double>(problem.energies.points.size())};
  const detail::Points points(solver.geometry(), problem.potentials.spins, problem.energies);
  std::vector<double> solves(problem.energies.points.size());
  for (const detail::Record& record : store.finished()) {
    trial.applications[record.energy] += record.applications;
    solves[record.energy] += points[points.find(record)].k_count;
  }
  for (int energy = 0; energy < count(solves); ++energy)
    trial.applications[energy] /= solves[energy];
  return trial;
}

// An energy that is left out follows the nearest one that was solved, by the guess of their costs.
std::vector<double> probe_applications(const detail::GreenProblem& problem,
                                       const std::shared_ptr<detail::Machine>& machine) {
  const std::vector<int> energies = spread_over(count(problem.energies.points), probed_energies);
  detail::GreenProblem probe = problem;
  if (probe.options.method == Method::automatic) probe.options.method = Method::sqmr;  // not direct
  probe.energies = {};
  probe.options.k_meshes.clear();
  probe.options.sources.clear();
  for (const int energy : energies) {
    probe.energies.points.push_back(problem.energies.points[energy]);
    if (!problem.options.sums_k_points()) continue;
    for (int& points : probe.options.k_meshes.emplace_back(problem.options.k_mesh(energy)))
      points = std::min(points, widest_mesh);
  }
  for (const int source :
       spread_over(count(problem.options.sources), std::max(2, probed_solves / count(energies))))
    probe.options.sources.push_back(problem.options.sources[source]);
  const std::vector<double> found = try_out(probe, machine).applications;

  std::vector<double> applications;
  for (const detail::Scalar energy : problem.energies.points) {
    const auto nearest =
        std::min_element(probe.energies.points.begin(), probe.energies.points.end(),
                         [&](detail::Scalar a, detail::Scalar b) {
                           return std::abs(a - energy) < std::abs(b - energy);
                         });
    applications.push_back(found[nearest - probe.energies.points.begin()] *
                           detail::iteration_cost(energy) / detail::iteration_cost(*nearest));
  }
  return applications;
}

}  // namespace kokkr::driver
