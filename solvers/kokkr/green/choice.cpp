#include <kokkr/direct/dense_dyson.hpp>
#include <kokkr/direct/lattice_sum.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/kkr/truncation.hpp>

namespace kokkr::detail {
namespace {

// Each holds whole shells of fcc, bcc and hcp with little to spare.
constexpr int small_cluster = 19, middle_cluster = 45, wide_cluster = 60, widest_usual_cluster = 90;
constexpr std::array clusters{
    small_cluster, middle_cluster, wide_cluster, widest_usual_cluster, 140, 201};

/// Large zones cost far more than a further try, and so lie closer together.
constexpr std::array zones{60,   140,  330,  700,   1000,  1500,  2200,
                           3200, 4700, 7000, 10000, 15000, 22000, 32000};
constexpr int large_zone = 1500;

/// All pairs of an unscreened zone are coupled. For the second, see `least_damping`.
constexpr int largest_unscreened_zone = 700, largest_undamped_zone = 1500;

/// Of a matrix that is factorised: 1 GB.
constexpr double largest_order = 8000;
constexpr double most_lattice_terms = 2e6;  // of all sites

/// Of the meshes that kokkr chooses. The flops count all points, and are passed only where zones
/// would need even more.
constexpr double most_mesh_points = 3e7, most_undamped_points = 3e5, ample_mesh_flops = 1e14;

/// With a smaller Im E, only a gap converges on any mesh or zone.
constexpr double least_damping = 5e-4;

/// The distance between a site and its images grows from this, in Bohr, by this factor.
constexpr double shortest_period = 9.87, period_growth = 1.33;

/// Symmetry often saves more, and a direct solve needs no cluster.
constexpr double direct_advantage = 10;

/// Of that, what every cell has: -k follows from k, and `OwnBlocks` saves more.
constexpr double sure_advantage = 3;

template <std::size_t size>
int next_in(const std::array<int, size>& ladder, int value) {
  const auto next = std::upper_bound(ladder.begin(), ladder.end(), value);
  return next == ladder.end() ? ladder.back() : *next;
}

/// In Bohr.
double free_path(Scalar energy) { return 1 / std::max(wave_number(energy).imag(), 1e-3); }

/// Roughly what a metal needs for an error of 1 %.
double likely_zone(Scalar energy) {
  return std::min<double>(60 + 12 * std::pow(free_path(energy), 1.35), zones.back());
}

/// The next larger cluster, or the first whose error is likely to be so many times smaller.
int cluster_to_gain(double factor, int sites) {
  constexpr double gain_of_a_step = 7;
  do {
    sites = next_in(clusters, sites);
    factor /= gain_of_a_step;
  } while (factor > 1 && sites < wide_cluster);
  return sites;
}

/// The same for a zone. Small ones serve far from the axis, and gain more than they grow.
int zone_to_gain(double factor, int sites) {
  const double longest_step = factor > 7 || sites >= large_zone ? 4 : 2;
  return next_in(zones, static_cast<int>(sites * std::clamp(factor, 1.0, longest_step)));
}

KMesh mesh_for(const Structure& structure, double period) {
  KMesh mesh{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    if (structure.periodic[axis])
      mesh[axis] = static_cast<int>(std::ceil(period * length(structure.reciprocal(axis))));
  }
  return mesh;
}

double points_of(const KMesh& mesh) { return 1.0 * mesh[0] * mesh[1] * mesh[2]; }

double likely_points(const Structure& structure, Scalar energy) {
  return points_of(mesh_for(structure, std::min(3 * free_path(energy), 500.0)));
}

double flops_at_one_k(const Geometry& geometry, Scalar energy) {
  const GreenOptions& options = geometry.options;
  const double sites = geometry.structure.sites();
  const double order = sites * options.block_size();
  return dyson_flops(order, 1.0 * geometry.sources() * options.block_size()) +
         40 * sites * options.block_size() *
             LatticeSum::terms(geometry.structure, options.lmax, energy);
}

double flops_on_zones(const Geometry& geometry, const Choice& choice, Scalar energy,
                      double zone_sites) {
  const GreenOptions options = with_choice(geometry, choice);
  const double cluster = options.screening.cluster_sites.value_or(choice.zone_sites);
  const double rows = 2 * (options.sums_k_points() ? geometry.structure.sites() : zone_sites);
  const double product = 8 * std::pow(options.block_size(), 3);
  return product * geometry.sources() * rows * cluster * (25 + free_path(energy)) +
         product / 3 * std::pow(cluster, 3) *
             std::min(1.0 * geometry.structure.sites(), rows * geometry.sources());
}

bool is_better_direct(const Geometry& geometry, const Choice& other, int energy, Scalar value) {
  const Structure& structure = geometry.structure;
  const GreenOptions& options = geometry.options;
  if (options.method != Method::automatic || options.tolerance ||
      1.0 * structure.sites() * options.block_size() > largest_order ||
      structure.sites() * LatticeSum::terms(structure, options.lmax, value) > most_lattice_terms)
    return false;
  if (options.has_zone())
    return structure.is_free() && options.zone_sites >= structure.sites() &&
           !options.screening.is_given();
  const double each = flops_at_one_k(geometry, value);
  const double on_zones = flops_on_zones(geometry, other, value, likely_zone(value));
  if (options.sums_k_points()) {
    // The direct solve takes a second, finer mesh for its estimate.
    const double both = points_of(options.k_mesh(energy)) +
                        points_of(meshes_to_try(geometry, energy, value, {}).back());
    return each * both < direct_advantage * points_of(options.k_mesh(energy)) * on_zones;
  }
  const double flops = each * likely_points(structure, value);
  if (flops >= ample_mesh_flops)
    return value.imag() >= least_damping && flops < sure_advantage * on_zones;
  // Screening is at its worst beside a vacuum.
  return flops < direct_advantage * (structure.dimensions() < 3 ? 10 : 1) * on_zones;
}

/// From the energy alone, so that no barriers are fitted for a cell that is then solved directly.
Choice first_iteration(const GreenOptions& options, Scalar energy, double share) {
  const double path = free_path(energy);
  Choice choice;
  if (!options.screening.cluster_sites && !options.screening.is_off())
    choice.cluster_sites = options.sums_k_points() ? wide_cluster
                           : path * 0.001 < share  ? small_cluster
                                                   : middle_cluster;
  if (!options.has_zone() && !options.sums_k_points()) {
    const double likely = likely_zone(energy) * std::pow(0.01 / share, share > 0.01 ? 0.75 : 0.2);
    choice.zone_sites = next_in(zones, static_cast<int>(std::min(likely / 2, 1000.0)));
    if (options.screening.is_off()) choice.zone_sites = std::min(choice.zone_sites, zones[1]);
    choice.zone_sites = std::max(choice.zone_sites, 8 * options.off_diagonal_sites);
  }
  return choice;
}

/// The same, with the cluster that this structure's own leak calls for.
Choice with_likely_cluster(const Geometry& geometry, Choice choice, Scalar energy, double share) {
  const GreenOptions& options = geometry.options;
  if (choice.cluster_sites == 0 || options.sums_k_points() || !options.screening.is_fitted())
    return choice;
  const double leak = geometry.barrier_fit(small_cluster).likely_leak(energy);
  constexpr double worst_site = 4;  // over the usual one
  const double excess = worst_site * likely_cluster_error(leak, options.lmax, energy) / share;
  choice.cluster_sites = excess > 1 ? cluster_to_gain(excess, small_cluster) : small_cluster;
  return choice;
}

}  // namespace

GreenOptions as_iteration(const Geometry& geometry, Scalar energy) {
  const double share = geometry.options.wanted_precision();
  const Choice choice = first_iteration(geometry.options, energy, share);
  return with_choice(geometry, with_likely_cluster(geometry, choice, energy, share));
}

Choice first_choice(const Geometry& geometry, int energy, Scalar value, double share) {
  const Choice choice = first_iteration(geometry.options, value, share);
  return is_better_direct(geometry, choice, energy, value)
             ? Choice{true}
             : with_likely_cluster(geometry, choice, value, share);
}

Choices first_choices(const Geometry& geometry, const Energies& energies,
                      const Precision& precision) {
  Choices choices;
  for (int energy = 0; energy < energies.size(); ++energy)
    choices[first_choice(geometry, energy, energies.points[energy],
                         precision.allowed_share(energy))]
        .push_back(energy);
  return choices;
}

double likely_effort(const Geometry& geometry, const Choice& choice, Scalar energy) {
  if (choice.direct)
    return flops_at_one_k(geometry, energy) * likely_points(geometry.structure, energy) /
           direct_advantage;
  const double zone = choice.zone_sites > 0 ? choice.mean_zone() : likely_zone(energy);
  return std::max(1.0, flops_on_zones(geometry, choice, energy, zone));
}

std::optional<Choice> next_choice(const Geometry& geometry, Choice choice, Scalar energy,
                                  double zone_excess, double cluster_excess) {
  const Choice before = choice;
  const int largest =
      geometry.options.screening.is_off() ? largest_unscreened_zone
      : energy.imag() < least_damping && energy.real() > 0 && !geometry.structure.is_free()
          ? largest_undamped_zone
          : zones.back();
  if (choice.cluster_sites > 0 && (cluster_excess > 0.6 || choice.zone_sites == 0))
    choice.cluster_sites = cluster_to_gain(cluster_excess / 0.6, choice.cluster_sites);
  const bool same_cluster = choice.cluster_sites == before.cluster_sites;
  if (same_cluster && cluster_excess > 1 && zone_excess < cluster_excess) return std::nullopt;
  if (choice.zone_sites > 0 && choice.zone_sites < largest && (zone_excess > 0.7 || same_cluster)) {
    // Near the real axis, the error falls about as fast as the zone grows.
    if (zone_excess > 2 * std::pow(1.0 * largest / choice.zone_sites, 1.3)) return std::nullopt;
    const double room = same_cluster ? std::max(1 - cluster_excess, 0.4) : 0.7;
    choice.zone_sites = std::min(largest, zone_to_gain(zone_excess / room, choice.zone_sites));
  }
  return before < choice ? std::optional(choice) : std::nullopt;
}

GreenOptions with_choice(const Geometry& geometry, const Choice& choice) {
  GreenOptions options = geometry.options;
  if (choice.zone_sites > 0) options.zone_sites = choice.zone_sites;
  options.screening.fitted_barriers = options.screening.is_fitted();
  if (!options.screening.cluster_sites && !options.screening.is_off())
    options.screening.cluster_sites = choice.direct ? widest_usual_cluster : choice.cluster_sites;
  return options;
}

std::vector<KMesh> meshes_to_try(const Geometry& geometry, int energy, Scalar value,
                                 const Refinement& refinement) {
  const Structure& structure = geometry.structure;
  if (structure.is_free()) return {{1, 1, 1}};
  std::vector<KMesh> meshes;
  const auto add = [&](KMesh mesh) {
    for (int axis = 0; axis < 3 && !meshes.empty(); ++axis) {
      if (structure.periodic[axis]) mesh[axis] = std::max(mesh[axis], meshes.back()[axis] + 1);
    }
    meshes.push_back(mesh);
  };
  if (geometry.options.sums_k_points()) {
    add(geometry.options.k_mesh(energy));
    if (refinement.refines) add(meshes[0]);
    return meshes;
  }
  const double most =
      std::min(value.imag() >= least_damping ? most_mesh_points : most_undamped_points,
               std::max(ample_mesh_flops / flops_at_one_k(geometry, value),
                        likely_points(structure, value)));
  // A rough call takes the first mesh unchecked.
  const double first_period = refinement.precision > 0.25 ? std::min(4 * free_path(value), 50.0)
                                                          : std::min(free_path(value), 100.0);
  // All energies take their meshes from one sequence, so that each is reduced once.
  for (double period = shortest_period;
       meshes.size() < 2 || points_of(mesh_for(structure, period)) <= most;
       period *= period_growth) {
    if (period > 1e5) break;
    if (period * period_growth > first_period) add(mesh_for(structure, period));
  }
  const int reached = refinement.k_points.empty() ? 0 : refinement.k_points[energy];
  const auto last = std::find_if(meshes.begin(), meshes.end() - 1,
                                 [&](const KMesh& mesh) { return size_of(mesh) >= reached; });
  if (!refinement.refines) return {*last};
  return {last == meshes.begin() ? last : last - 1, meshes.end()};
}

}  // namespace kokkr::detail
