#include <algorithm>

#include <kokkr/kkr/bessel.hpp>
#include <kokkr/kkr/points.hpp>

namespace kokkr::detail {
namespace {

/// Centred on Gamma, with one of each k and -k.
std::vector<KPoint> half_mesh(const Mesh& mesh) {
  const int size = mesh[0] * mesh[1] * mesh[2];
  std::vector<KPoint> points;
  for (int index = 0; index < size; ++index) {
    const Mesh k{index / mesh[2] / mesh[1], index / mesh[2] % mesh[1], index % mesh[2]};
    Mesh minus_k{};
    for (int axis = 0; axis < 3; ++axis) minus_k[axis] = (mesh[axis] - k[axis]) % mesh[axis];
    if (minus_k < k) continue;
    points.push_back({{1.0 * k[0] / mesh[0], 1.0 * k[1] / mesh[1], 1.0 * k[2] / mesh[2]},
                      (k == minus_k ? 1.0 : 2.0) / size});
  }
  return points;
}

}  // namespace

double iteration_cost(Scalar energy) {
  return 3 + 1.6 / std::max(wave_number(energy).imag(), 0.005);
}

Points::Points(const GreenProblem& problem) : problem_(problem) {
  for (const Mesh& mesh : problem.k_meshes) {
    if (meshes_.count(mesh) == 0) meshes_[mesh] = half_mesh(mesh);
  }
  const int run = std::clamp(256 / problem.structure.sites(), 1, 64);
  for (int spin = 0; spin < problem.spins; ++spin) {
    for (int energy = 0; energy < count(problem.energies); ++energy) {
      const int k_points = problem.sums_k_points() ? count(meshes_[problem.k_meshes[energy]]) : 1;
      for (int first = 0; first < k_points; first += run) {
        const int size = std::min(run, k_points - first);
        points_.push_back(
            {spin, energy, first, size, size * iteration_cost(problem.energies[energy])});
        most_k_points_ = std::max(most_k_points_, size);
      }
    }
  }
}

int Points::first(int spin, int energy) const {
  const auto before = [&](const Point& point) {
    return std::pair(point.spin, point.energy) < std::pair(spin, energy);
  };
  return static_cast<int>(std::partition_point(points_.begin(), points_.end(), before) -
                          points_.begin());
}

std::vector<KPoint> Points::k_points(int point) const {
  if (!problem_.sums_k_points()) return {KPoint{}};
  const Point& run = points_[point];
  const auto first = meshes_.at(problem_.k_meshes[run.energy]).begin() + run.first_k;
  return {first, first + run.k_count};
}

int sheets(const GreenProblem& problem) {
  const auto has_sines = [](const Mesh& mesh) { return std::max({mesh[0], mesh[1], mesh[2]}) > 2; };
  return std::any_of(problem.k_meshes.begin(), problem.k_meshes.end(), has_sines) ? 2 : 1;
}

}  // namespace kokkr::detail
