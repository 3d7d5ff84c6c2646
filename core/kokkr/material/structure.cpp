#include <algorithm>
#include <cstdint>
#include <numeric>

#include <kokkr/material/structure.hpp>

namespace kokkr::detail {
namespace {

Structure primitive_cell(const Crystal& crystal) {
  const double a = crystal.constant;
  const double h = a / 2;
  switch (crystal.lattice) {
    case Lattice::fcc:
      return {{{{0, h, h}, {h, 0, h}, {h, h, 0}}}, {{0, 0, 0}}, {}};
    case Lattice::bcc:
      return {{{{-h, h, h}, {h, -h, h}, {h, h, -h}}}, {{0, 0, 0}}, {}};
    case Lattice::sc:
      return {{{{a, 0, 0}, {0, a, 0}, {0, 0, a}}}, {{0, 0, 0}}, {}};
    default:
      const double c = crystal.c_over_a * a;
      return {{{{a, 0, 0}, {-h, std::sqrt(3.0) * h, 0}, {0, 0, c}}},
              {{0, 0, 0}, {0, a / std::sqrt(3.0), c / 2}},
              {}};
  }
}

/// The curve's grid is centred on the origin, and off the planes on which a crystal's atoms lie.
std::uint64_t morton_key(const Vector3& position, double spacing) {
  constexpr int bits = 21;
  const auto cell = [&](double x) {
    return static_cast<std::uint64_t>(x / spacing + (1 << (bits - 1)) + 0.3141);
  };
  const std::uint64_t cells[] = {cell(position.x), cell(position.y), cell(position.z)};
  std::uint64_t key = 0;
  for (int bit = 0; bit < 3 * bits; ++bit) key |= ((cells[bit % 3] >> (bit / 3)) & 1) << bit;
  return key;
}

}  // namespace

double Crystal::nearest_distance() const {
  const Structure primitive = primitive_cell(*this);
  const double shortest = std::min(length(primitive.cell[0]), length(primitive.cell[2]));
  return primitive.sites() == 1 ? shortest : std::min(shortest, length(primitive.positions[1]));
}

Structure make_structure(const Crystal& crystal) {
  const Structure primitive = primitive_cell(crystal);
  Structure structure;
  for (int axis = 0; axis < 3; ++axis) {
    structure.cell[axis] = crystal.repeat[axis] * primitive.cell[axis];
  }
  for (int i = 0; i < crystal.repeat[0]; ++i) {
    for (int j = 0; j < crystal.repeat[1]; ++j) {
      for (int k = 0; k < crystal.repeat[2]; ++k) {
        for (int site = 0; site < primitive.sites(); ++site) {
          structure.positions.push_back(primitive.position({site, {i, j, k}}));
        }
      }
    }
  }
  structure.species.assign(structure.positions.size(), 0);
  return structure;
}

std::vector<int> curve_order(const Structure& structure, const std::vector<Image>& images) {
  const double spacing = std::cbrt(structure.volume_per_site()) / 2;
  std::vector<std::uint64_t> keys;
  keys.reserve(images.size());
  for (const Image& image : images) keys.push_back(morton_key(structure.position(image), spacing));
  std::vector<int> order(images.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  return order;
}

}  // namespace kokkr::detail
