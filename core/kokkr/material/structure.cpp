#include <algorithm>
#include <numeric>
#include <random>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/material/structure.hpp>

namespace kokkr {
namespace {

using detail::count;
using detail::Key;

// In Bohr.
constexpr double coincidence = 0.1;
constexpr double thinnest_cell = 0.3;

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
    return static_cast<std::uint64_t>(std::max(0.0, x / spacing + (1 << (bits - 1)) + 0.3141));
  };
  const std::uint64_t cells[] = {cell(position.x), cell(position.y), cell(position.z)};
  std::uint64_t key = 0;
  for (int bit = 0; bit < 3 * bits; ++bit) key |= ((cells[bit % 3] >> (bit / 3)) & 1) << bit;
  return key;
}

}  // namespace

Image Structure::home(int site) const {
  Image image{site, {}};
  for (int axis = 0; axis < 3; ++axis) {
    // The atoms of a crystal lie on the cell's faces, where rounding must not decide.
    const double coordinate = dot(reciprocal(axis), positions[site]) + 1e-9;
    if (periodic[axis]) image.translation[axis] = -static_cast<int>(std::floor(coordinate));
  }
  return image;
}

std::vector<Vector3> Structure::home_positions() const {
  std::vector<Vector3> homes(sites());
  for (int site = 0; site < sites(); ++site) homes[site] = position(home(site));
  return homes;
}

void detail::enclose(Structure& structure) {
  constexpr double room = 5;     // about an atom's diameter
  std::vector<Vector3> spanned;  // orthonormal
  const auto beyond_span = [&](Vector3 vector) {
    for (const Vector3& unit : spanned) vector = vector - dot(vector, unit) * unit;
    return vector;
  };
  const auto span = [&](const Vector3& vector) {
    const Vector3 part = beyond_span(vector);
    return spanned.emplace_back(1 / length(part) * part);
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (structure.periodic[axis]) span(structure.cell[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (structure.periodic[axis]) continue;
    const Vector3 normal = span(std::max<Vector3>(
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, [&](const Vector3& a, const Vector3& b) {
          return length(beyond_span(a)) < length(beyond_span(b));
        }));
    const auto [low, high] = std::minmax_element(
        structure.positions.begin(), structure.positions.end(),
        [&](const Vector3& a, const Vector3& b) { return dot(a, normal) < dot(b, normal); });
    structure.cell[axis] = (dot(*high - *low, normal) + room) * normal;
  }
}

// Each vector is shortened by the others, and by their sum and difference, until none can be.
void detail::straighten(Structure& structure) {
  constexpr double very_skew = 20;  // by so much, the edges' product is too large
  std::array<Vector3, 3> cell = structure.cell;
  const auto repeating = [&](int axis) {
    return structure.periodic[axis % 3] ? cell[axis % 3] : Vector3{};
  };
  double gain = 1;
  for (int step = 0, idle = 0; idle < 3 && step < 1000; ++step, ++idle) {
    const int axis = step % 3;
    const Vector3 a = repeating(axis + 1);
    const Vector3 b = repeating(axis + 2);
    for (const Vector3& other : {a, b, a + b, a - b}) {
      const Vector3 own = repeating(axis);
      if (length(other) < thinnest_cell) continue;
      const Vector3 shorter = own - std::round(dot(own, other) / dot(other, other)) * other;
      if (!(length(shorter) < (1 - 1e-9) * length(own))) continue;
      gain *= length(own) / length(shorter);
      cell[axis] = shorter;
      idle = -1;
    }
  }
  bool is_thin = false;
  for (int axis = 0; axis < 3 && structure.dimensions() == 3; ++axis)
    is_thin = is_thin || 1 / length(structure.reciprocal(axis)) < thinnest_cell;
  if (gain > very_skew || is_thin) structure.cell = cell;
}

void detail::open_at_vacuum(Structure& structure) {
  constexpr double vacuum = 14;  // between the nuclei on its two sides, in Bohr
  for (int axis = 0; axis < 3; ++axis) {
    if (!structure.periodic[axis]) continue;
    const Vector3 reciprocal = structure.reciprocal(axis);
    const double origin = dot(reciprocal, structure.positions[0]);
    std::vector<double> heights{1};  // above the first atom, in cells
    for (const Vector3& position : structure.positions) {
      const double height = dot(reciprocal, position) - origin;
      heights.push_back(height - std::floor(height));
    }
    std::sort(heights.begin(), heights.end());
    double gap = 0;
    double middle = 0;
    for (int k = 1; k < count(heights); ++k) {
      if (heights[k] - heights[k - 1] <= gap) continue;
      gap = heights[k] - heights[k - 1];
      middle = heights[k] - gap / 2;
    }
    if (gap < vacuum * length(reciprocal)) continue;
    for (Vector3& position : structure.positions) {
      const double cells = std::ceil(dot(reciprocal, position) - origin - middle);
      position = position - cells * structure.cell[axis];
    }
    structure.periodic[axis] = false;
    enclose(structure);
    axis = -1;  // the others' planes have turned
  }
}

std::vector<std::vector<int>> detail::sites_by_species(const Structure& structure) {
  std::vector<std::vector<int>> sites(
      1 + *std::max_element(structure.species.begin(), structure.species.end()));
  for (int site = 0; site < structure.sites(); ++site)
    sites[structure.species[site]].push_back(site);
  return sites;
}

Structure detail::validated(Structure structure, const std::vector<std::string>& names) {
  const Key key{"structure"};
  const std::vector<int>& species = structure.species;
  key.require(structure.sites() >= 1 && structure.positions.size() <= max_sites,
              "has {} sites; it needs from 1 to {}", structure.positions.size(), max_sites);
  key.require(
      count(species) == structure.sites() && *std::min_element(species.begin(), species.end()) >= 0,
      "needs a species, counted from 0, for each of its {} sites", structure.sites());

  Key{"structure.fringe"}.within(structure.fringe, 0, structure.sites() - 1);

  const auto near = [](const Vector3& v) { return length(v) <= farthest_position; };
  key.require(std::all_of(structure.positions.begin(), structure.positions.end(), near) &&
                  std::all_of(structure.cell.begin(), structure.cell.end(), near),
              "reaches beyond the limit of {:g} Bohr", farthest_position);
  enclose(structure);
  for (int axis = 0; axis < 3; ++axis) {
    key.require(1 / length(structure.reciprocal(axis)) >= thinnest_cell,
                "has a cell that is missing, flat or thinner than {} Bohr", thinnest_cell);
  }

  const NeighbourSearch search(structure);
  const auto name = [&](int site) {
    return names.empty() ? fmt::to_string(site)
                         : fmt::format("{} ({:.40})", site, names[species[site]]);
  };
  for (int site = 0; site < structure.sites(); ++site) {
    for (const Neighbour& other : search.within(site, coincidence)) {
      if (other.image.site == site) continue;
      key.fail("has atoms that coincide: sites {} and {}, counted from 0, are {:.2g} Bohr apart{}",
               name(site), name(other.image.site), other.distance,
               other.image.translation == Translation{} ? "" : " across the cell's boundary");
    }
  }
  return structure;
}

Structure repeated(const Structure& unit, const std::array<int, 3>& times) {
  const Key key{"structure.repeat"};
  double sites = unit.sites();
  for (int axis = 0; axis < 3; ++axis) {
    key[axis].within(times[axis], 1, 1000);
    key.require(times[axis] == 1 || length(unit.cell[axis]) > 0, "needs a cell");
    sites *= times[axis];
  }
  key.require(sites <= detail::max_sites, "makes {:.0f} sites; the limit is {}", sites,
              detail::max_sites);

  Structure structure{{}, {}, {}, unit.periodic};
  for (int axis = 0; axis < 3; ++axis) structure.cell[axis] = times[axis] * unit.cell[axis];
  for (int cell = 0; cell < times[0] * times[1] * times[2]; ++cell) {
    const Translation at{cell / times[2] / times[1], cell / times[2] % times[1], cell % times[2]};
    for (int site = 0; site < unit.sites(); ++site)
      structure.positions.push_back(unit.position({site, at}));
    structure.species.insert(structure.species.end(), unit.species.begin(), unit.species.end());
  }
  return structure;
}

std::vector<int> random_alloy(int sites, std::vector<double> concentrations, std::uint64_t seed) {
  const Key key{"structure.species"};
  const double total = std::accumulate(concentrations.begin(), concentrations.end(), 0.0);
  for (double& concentration : concentrations) {
    key.require(concentration >= 0, "has the concentration {:g}; it must be from 0 to 1",
                concentration);
    concentration /= total;
  }
  key.require(std::abs(total - 1) <= 2e-3, "has concentrations that add up to {:g}, not to 1",
              total);

  std::vector<int> species;
  std::vector<double> lacking;
  for (const double concentration : concentrations) {
    const int whole = std::min(static_cast<int>(concentration * sites), sites - count(species));
    species.insert(species.end(), whole, count(lacking));
    lacking.push_back(concentration * sites - whole);
  }
  while (count(species) < sites) {
    const auto most = std::max_element(lacking.begin(), lacking.end());
    species.push_back(static_cast<int>(most - lacking.begin()));
    --*most;
  }
  std::mt19937_64 random(seed);  // std::shuffle differs between libraries
  for (int site = sites - 1; site > 0; --site)
    std::swap(species[site], species[random() % (site + 1)]);
  return species;
}

Structure make_structure(const Crystal& crystal) {
  Key{"structure.constant"}.within(crystal.constant, 1, 100, " Bohr");
  if (crystal.lattice == Lattice::hcp) Key{"structure.c_over_a"}.within(crystal.c_over_a, 0.5, 5);
  Structure primitive = primitive_cell(crystal);
  primitive.species.resize(primitive.positions.size());
  return repeated(primitive, crystal.repeat);
}

std::vector<int> detail::curve_order(const Structure& structure, const std::vector<Image>& images) {
  // Finer than the atoms lie, also where most of the cell is empty.
  const double spacing = std::min(std::cbrt(structure.volume_per_site()), 10.0) / 2;
  std::vector<std::uint64_t> keys;
  keys.reserve(images.size());
  for (const Image& image : images) keys.push_back(morton_key(structure.position(image), spacing));
  std::vector<int> order = first_numbers(count(images));
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  return order;
}

}  // namespace kokkr
