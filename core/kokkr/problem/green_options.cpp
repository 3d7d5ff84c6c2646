#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/problem/green_options.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {
namespace {

void validate_sources(const std::vector<int>& sources, int sites) {
  std::vector<bool> seen(sites);
  for (int k = 0; k < count(sources); ++k) {
    if (Interval{0, sites}.holds(sources[k]) && !seen[sources[k]]) {
      seen[sources[k]] = true;
      continue;
    }
    const Key key = Key{"structure.sources"}[k];
    key.within(sources[k], 0, sites - 1);
    key.fail("repeats site {}", sources[k]);
  }
}

void validate_screening(const Screening& screening, const Structure& structure) {
  Key{"kkr.barrier"}.within(screening.height(), 0, max_energy, " Ry");
  Key{"kkr.cluster_sites"}.within(screening.cluster_sites.value_or(1), 1, 1000);
  Key{"kkr.fitted_barriers"}.require(
      !screening.is_fitted() || !(screening.barrier || screening.barrier_radius),
      "leaves no place for kkr.barrier or kkr.barrier_radius");
  if (!screening.barrier_radius) return;
  const double nearest =
      NeighbourSearch(structure).mean_nearest_distance(first_numbers(structure.sites()));
  Key{"kkr.barrier_radius"}.within(*screening.barrier_radius, 0.01, max_overlap * nearest, " Bohr");
}

void validate_meshes(const GreenOptions& options, const Structure& structure) {
  const Key key{"kkr.k_mesh"};
  for (const KMesh& mesh : options.k_meshes) {
    key.require(!options.screening.is_off(), "needs screening, but kkr.barrier is 0");
    key.require(!options.zone_radius, "and zone_radius exclude each other");
    for (int axis = 0; axis < 3; ++axis) {
      key.within(mesh[axis], 1, 1000);
      key.require(mesh[axis] == 1 || structure.periodic[axis],
                  "must be 1 along cell vector {}: the structure does not repeat in that direction",
                  axis + 1);
    }
  }
}

}  // namespace

GreenOptions validated(GreenOptions options, const Structure& structure) {
  if (options.sources.empty())
    options.sources = first_numbers(structure.sites() - structure.fringe);
  validate_sources(options.sources, structure.sites());

  Key{"kkr.lmax"}.within(options.lmax, 0, 7);
  Key{"kkr.zone_sites"}.within(options.zone_sites.value_or(1), 1, max_sites);
  Key{"kkr.precision"}.within(options.precision.value_or(0.01), 1e-6, 0.5);
  Key{"kkr.zone_radius"}.within(options.zone_radius.value_or(0), 0, 1000, " Bohr");
  validate_screening(options.screening, structure);
  validate_meshes(options, structure);
  if (options.sums_k_points() || options.zone_radius) options.zone_sites.reset();

  Key{"solver.accuracy"}.within(options.accuracy, 1e-13, 0.1);
  Key{"solver.tolerance"}.within(options.tolerance.value_or(0.1), 1e-30, 0.1);
  Key{"solver.max_iterations"}.within(options.max_iterations, 0, 1e9);
  Key{"output.off_diagonal_sites"}.within(options.off_diagonal_sites, 0,
                                          structure.is_free() ? structure.sites() - 1 : 100000);
  return options;
}

}  // namespace kokkr::detail
