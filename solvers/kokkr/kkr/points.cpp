
#include <kokkr/kkr/points.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {
namespace {

/// Of k-points that are solved together.
int longest_run(int sites) { return std::clamp(256 / sites, 1, 64); }

}  // namespace

double iteration_cost(Scalar energy) {
  return 3 + 1.6 / std::max(wave_number(energy).imag(), 0.005);
}

Points::Points(const Geometry& geometry, int spins, const Energies& energies,
               std::vector<int> chosen)
    : options_(geometry.options) {
  if (chosen.empty()) chosen = first_numbers(energies.size());
  for (const KMesh& mesh : options_.k_meshes) {
    if (meshes_.count(mesh) == 0) meshes_[mesh] = irreducible_points(mesh, {no_rotation({})}, true);
  }
  const int run = longest_run(geometry.structure.sites());
  for (int spin = 0; spin < spins; ++spin) {
    for (const int energy : chosen) {
      const Scalar value = energies.points[energy];
      const int k_points = options_.sums_k_points() ? count(meshes_[options_.k_mesh(energy)]) : 1;
      for (int first = 0; first < k_points; first += run) {
        const int size = std::min(run, k_points - first);
        points_.push_back({spin, energy, value, first, size, size * iteration_cost(value)});
      }
    }
  }
}

int Points::find(const Record& record) const {
  const auto key = [](const auto& one) { return std::tie(one.spin, one.energy, one.first_k); };
  const auto found = std::partition_point(
      points_.begin(), points_.end(), [&](const Point& point) { return key(point) < key(record); });
  return found != points_.end() && key(*found) == key(record)
             ? static_cast<int>(found - points_.begin())
             : -1;
}

std::vector<KPoint> Points::k_points(int point) const {
  if (!options_.sums_k_points()) return {KPoint{}};
  const Point& run = points_[point];
  const auto first = meshes_.at(options_.k_mesh(run.energy)).begin() + run.first_k;
  return {first, first + run.k_count};
}

int most_k_points(const GreenOptions& options, int sites) {
  int most = 1;
  for (const KMesh& mesh : options.k_meshes) {
    const int own_reverses = (2 - mesh[0] % 2) * (2 - mesh[1] % 2) * (2 - mesh[2] % 2);
    most = std::max(most, (mesh[0] * mesh[1] * mesh[2] + own_reverses) / 2);
  }
  return std::min(most, longest_run(sites));
}

int parities(const GreenOptions& options) {
  const auto has_sines = [](const KMesh& mesh) {
    return std::max({mesh[0], mesh[1], mesh[2]}) > 2;
  };
  return std::any_of(options.k_meshes.begin(), options.k_meshes.end(), has_sines) ? 2 : 1;
}

}  // namespace kokkr::detail
