#include <memory>
#include <optional>
#include <set>

#ifdef KOKKR_WITH_SPGLIB
extern "C" {
#include <spglib.h>
}
#endif

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/material/symmetry.hpp>

namespace kokkr::detail {

Vector3 Rotation::operator()(const Structure& structure, const Vector3& vector) const {
  Vector3 image{0, 0, 0};
  for (int from = 0; from < 3; ++from) {
    for (int to = 0; to < 3; ++to)
      image = image + axes[from][to] * dot(structure.reciprocal(from), vector) * structure.cell[to];
  }
  return image;
}

Rotation no_rotation(const Structure& structure) {
  return {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, first_numbers(structure.sites())};
}

#ifdef KOKKR_WITH_SPGLIB
namespace {

/// In Bohr. Results change by about as much where a structure is only this close to a symmetry.
constexpr double symmetry_tolerance = 1e-5;

/// Nothing if it turns an axis that repeats into one that does not, or misses a site.
std::optional<Rotation> as_rotation(const Structure& box, const std::array<bool, 3>& periodic,
                                    const NeighbourSearch& search, const int (&matrix)[3][3],
                                    const double (&shift)[3]) {
  Rotation rotation{};
  for (int from = 0; from < 3; ++from) {
    for (int to = 0; to < 3; ++to) {
      rotation.axes[from][to] = matrix[to][from];
      if (matrix[to][from] != 0 && from != to && !(periodic[from] && periodic[to]))
        return std::nullopt;
    }
  }
  const Vector3 offset = shift[0] * box.cell[0] + shift[1] * box.cell[1] + shift[2] * box.cell[2];
  for (const Vector3& position : box.positions) {
    const std::vector<Neighbour> found =
        search.in_any_order(rotation(box, position) + offset, 0.01);
    if (found.empty()) return std::nullopt;
    rotation.sites.push_back(found[0].image.site);
  }
  return rotation;
}

}  // namespace

std::vector<Rotation> find_rotations(const Structure& structure) {
  // spglib knows only crystals, so the others get a vacuum that no symmetry can cross.
  Structure box{structure.cell, structure.positions, structure.species};
  double lattice[3][3];
  std::vector<std::array<double, 3>> positions(box.sites());
  for (int axis = 0; axis < 3; ++axis) {
    if (!structure.periodic[axis]) box.cell[axis] = 3.21 * box.cell[axis];
    lattice[0][axis] = box.cell[axis].x;
    lattice[1][axis] = box.cell[axis].y;
    lattice[2][axis] = box.cell[axis].z;
    for (int site = 0; site < box.sites(); ++site)
      positions[site][axis] = dot(box.reciprocal(axis), box.positions[site]);
  }
  const int most = 48 * box.sites();
  const auto matrices = std::make_unique<int[][3][3]>(most);
  const auto shifts = std::make_unique<double[][3]>(most);
  const int found = spg_get_symmetry(matrices.get(), shifts.get(), most, lattice,
                                     reinterpret_cast<double(*)[3]>(positions.data()),
                                     box.species.data(), box.sites(), symmetry_tolerance);

  const NeighbourSearch search(box);
  std::vector<Rotation> rotations;
  std::set<std::vector<int>> seen;
  for (int k = 0; k < found; ++k) {
    if (!seen.emplace(&matrices[k][0][0], &matrices[k][2][2] + 1).second) continue;
    if (auto rotation = as_rotation(box, structure.periodic, search, matrices[k], shifts[k]))
      rotations.push_back(std::move(*rotation));
  }
  return rotations.empty() ? std::vector{no_rotation(structure)} : rotations;
}
#else
std::vector<Rotation> find_rotations(const Structure& structure) {
  return {no_rotation(structure)};
}
#endif

bool keeps_mesh(const Rotation& rotation, const std::array<int, 3>& mesh) {
  for (int k = 0; k < 9; ++k) {
    if (rotation.axes[k / 3][k % 3] * mesh[k / 3] % mesh[k % 3] != 0) return false;
  }
  return true;
}

std::vector<KPoint> irreducible_points(const std::array<int, 3>& mesh,
                                       const std::vector<Rotation>& rotations, bool reverses) {
  std::set<std::array<int, 9>> maps;  // of the mesh's indices
  for (const Rotation& rotation : rotations) {
    for (const int sign : {1, reverses ? -1 : 1}) {
      std::array<int, 9> map{};
      for (int k = 0; k < 9; ++k)
        map[k] = sign * rotation.axes[k / 3][k % 3] * mesh[k / 3] / mesh[k % 3];
      maps.insert(map);
    }
  }
  const int size = mesh[0] * mesh[1] * mesh[2];
  std::vector<bool> seen(size);
  std::vector<KPoint> points;
  for (int index = 0; index < size; ++index) {
    if (seen[index]) continue;
    const std::array k{index / mesh[2] / mesh[1], index / mesh[2] % mesh[1], index % mesh[2]};
    int images = 0;
    for (const std::array<int, 9>& map : maps) {
      int image = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const int along = std::inner_product(k.begin(), k.end(), &map[3 * axis], 0) % mesh[axis];
        image = image * mesh[axis] + (along < 0 ? along + mesh[axis] : along);
      }
      images += seen[image] ? 0 : 1;
      seen[image] = true;
    }
    points.push_back(
        {{1.0 * k[0] / mesh[0], 1.0 * k[1] / mesh[1], 1.0 * k[2] / mesh[2]}, 1.0 * images / size});
  }
  return points;
}

}  // namespace kokkr::detail
