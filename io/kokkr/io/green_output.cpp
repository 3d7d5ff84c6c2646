#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <kokkr/io/green_output.hpp>

namespace kokkr::io {
namespace {

using detail::count;
using detail::GreenProblem;
using detail::GreenResult;

constexpr std::string_view letters = "spdfghik";

/// For each l, and then their sum.
std::vector<double> mean_dos(const GreenProblem& problem, const GreenResult& result, int energy) {
  const std::size_t channels = problem.lmax + 1;
  const std::size_t values = problem.sources.size() * channels;
  std::vector<double> mean(channels + 1);
  for (std::size_t k = 0; k < values; ++k) {
    const double share = result.dos[energy * values + k] / count(problem.sources);
    mean[k % channels] += share;
    mean.back() += share;
  }
  return mean;
}

template <class T>
T worst(const std::vector<T>& values, const GreenProblem& problem, int energy) {
  const T* first = &values[energy * problem.sources.size()];
  return *std::max_element(first, first + problem.sources.size());
}

template <class Vectors>
std::vector<double> components(const Vectors& vectors) {
  std::vector<double> values;
  for (const detail::Vector3& v : vectors) values.insert(values.end(), {v.x, v.y, v.z});
  return values;
}

void write_structure(const Hdf5Writer& file, const GreenProblem& problem) {
  const detail::Structure& structure = problem.structure;
  std::vector<const char*> names;
  std::vector<double> radii;
  for (const detail::Species& species : problem.species) {
    names.push_back(species.name.c_str());
    radii.push_back(species.radius);
  }
  file.dataset("/structure/cell", {3, 3}, components(structure.cell));
  file.dataset("/structure/positions", {structure.positions.size(), 3},
               components(structure.positions));
  file.dataset("/structure/species", {structure.species.size()}, structure.species);
  file.dataset("/structure/species_names", {names.size()}, names);
  file.dataset("/structure/species_radii", {radii.size()}, radii);
}

}  // namespace

void write_green(const std::filesystem::path& path, const Provenance& provenance,
                 const GreenProblem& problem, const GreenResult& result) {
  const std::size_t spins = 1;
  const std::size_t energies = problem.energies.size();
  const std::size_t sources = problem.sources.size();
  const std::size_t size = problem.block_size();
  const std::size_t channels = problem.lmax + 1;
  write_hdf5(path, provenance, [&](const Hdf5Writer& file) {
    file.dataset("/energies", {energies}, problem.energies);
    file.dataset("/sites", {sources}, problem.sources);
    file.dataset("/zone_sites", {sources}, result.zone_sites);
    if (problem.keep_green)
      file.dataset("/green", {spins, energies, sources, size, size}, result.green);
    file.dataset("/dos", {spins, energies, sources, channels}, result.dos);
    file.dataset("/residual", {spins, energies, sources}, result.residual);
    file.dataset("/applications", {spins, energies, sources}, result.applications);
    file.dataset("/error_estimate", {spins, energies, sources}, result.error_estimate);
    file.outcomes("/status", {spins, energies, sources}, result.status);
    file.dataset("/phase_shifts", {spins, energies, problem.species.size(), channels},
                 result.phase_shifts);
    write_structure(file, problem);
  });
}

std::string dos_table(const GreenProblem& problem, const GreenResult& result) {
  std::string table = fmt::format(
      "# States per Ry in the sphere, both spins; energies in Ry. Sources: {}; zone: {} "
      "sites.\n#{:>9} {:>9}",
      problem.sources.size(), *std::max_element(result.zone_sites.begin(), result.zone_sites.end()),
      "Re(E)", "Im(E)");
  for (int l = 0; l <= problem.lmax; ++l) table += fmt::format(" {:>11}", letters[l]);
  table += fmt::format(" {:>11} {:>12} {:>9}\n", "total", "applications", "residual");
  for (int energy = 0; energy < count(problem.energies); ++energy) {
    const Outcome outcome = worst(result.status, problem, energy);
    table += fmt::format(
        "{:10.6f} {:9.6f} {:11.6f} {:12} {:9.1e}{}\n", problem.energies[energy].real(),
        problem.energies[energy].imag(), fmt::join(mean_dos(problem, result, energy), " "),
        worst(result.applications, problem, energy), worst(result.residual, problem, energy),
        outcome == Outcome::converged ? "" : fmt::format("  # not converged: {}", name(outcome)));
  }
  return table;
}

Plot dos_plot(const GreenProblem& problem, const GreenResult& result) {
  Plot plot{"Density of states of", "Re E (Ry)", "states per Ry and atom", {{"total", {}}}};
  for (const detail::Species& species : problem.species) plot.title += " " + species.name;
  if (*std::max_element(result.status.begin(), result.status.end()) != Outcome::converged) {
    plot.title += " (not converged)";
  }
  for (int l = 0; l <= problem.lmax; ++l) plot.curves.push_back({std::string(1, letters[l]), {}});
  for (int energy = 0; energy < count(problem.energies); ++energy) {
    const std::vector<double> dos = mean_dos(problem, result, energy);
    for (int k = 0; k < count(dos); ++k) {
      plot.curves[(k + 1) % dos.size()].points.emplace_back(problem.energies[energy].real(),
                                                            dos[k]);
    }
  }
  for (Curve& curve : plot.curves) {
    std::stable_sort(curve.points.begin(), curve.points.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
  }
  return plot;
}

}  // namespace kokkr::io
