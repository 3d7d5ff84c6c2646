#include "trial.hpp"

#include <kokkr/material/elements.hpp>
#include <kokkr/scf/loop.hpp>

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

/// The guess of the costs is worst for the hardest energies, so those are all solved.
std::vector<int> energies_to_probe(const std::vector<detail::Scalar>& points) {
  std::vector<int> order = detail::first_numbers(count(points));
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return detail::iteration_cost(points[a]) > detail::iteration_cost(points[b]);
  });
  const int hardest = std::min(count(order), probed_energies / 3);
  std::vector<int> chosen(order.begin(), order.begin() + hardest);
  for (const int k : spread_over(count(order) - hardest, probed_energies - hardest))
    chosen.push_back(order[hardest + k]);
  return chosen;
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
  const std::vector<int> energies = energies_to_probe(problem.energies.points);
  detail::GreenProblem probe = problem;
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

// From a row of cells with one of its elements, in which no site sees or equals another.
double sphere_seconds(const detail::GreenProblem& problem, ScfOptions options,
                      const detail::Setting& setting) {
  const std::vector<Species>& all = problem.potentials.species;
  const Species& atom = *std::find_if(all.begin(), all.end(),
                                      [](const Species& one) { return one.atomic_number > 0; });
  const int threads = setting.placement.threads;
  Structure row = make_structure(
      {Lattice::fcc, std::cbrt(16 * detail::pi / 3) * atom.radius, 0, {4 * threads, 2, 2}});
  for (int site = 0; site < row.sites(); ++site)
    row.positions[site] = row.positions[site] + Vector3{0.01 * std::sin(site * site), 0, 0};
  Potentials potentials = atoms_of({std::string(detail::chemical_symbol(atom.atomic_number))});
  potentials.species[0].radius = atom.radius;
  potentials.relativistic = problem.potentials.relativistic;
  options.moments = {{potentials.species[0].name, problem.potentials.spins - 1}};
  options.green.k_meshes.clear();
  options.green.zone_radius.reset();
  options.green.zone_sites = 1;
  options.green.screening = {};
  options.green.screening.barrier = 0;

  detail::ScfLoop loop(row, potentials, options, setting);
  loop.start(nullptr);
  const double energies = loop.skip_to_precise().energies.size();
  const auto radial_seconds = [&] {
    auto seconds = setting.phases.seconds();
    return seconds["spheres"] + seconds["operator"];
  };
  const double before = radial_seconds();
  detail::RecordStore store;
  loop.iterate(store);
  return (radial_seconds() - before) * threads / row.sites() * problem.energies.size() / energies;
}

}  // namespace kokkr::driver
