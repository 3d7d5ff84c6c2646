#include "workload.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace kokkr::bench {
namespace {

constexpr int cluster_sites = 13;

using Site = std::array<int, 3>;  // in half lattice constants

Site shifted(const Site& a, const Site& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

/// The sites around the origin, by distance and then by coordinates.
std::vector<Site> nearest_sites() {
  constexpr int reach = 10;
  std::set<std::pair<int, Site>> sorted;
  for (int x = -reach; x <= reach; ++x) {
    for (int y = -reach; y <= reach; ++y) {
      for (int z = -reach + (x + y) % 2; z <= reach; z += 2) {
        sorted.insert({x * x + y * y + z * z, {x, y, z}});
      }
    }
  }
  std::vector<Site> sites;
  sites.reserve(sorted.size());
  for (const auto& entry : sorted) sites.push_back(entry.second);
  return sites;
}

struct MortonOrder {
  static int key(const Site& site) {
    int bits = 0;
    for (int bit = 0; bit < 21; ++bit) bits |= (((site[bit % 3] + 64) >> (bit / 3)) & 1) << bit;
    return bits;
  }
  bool operator()(const Site& a, const Site& b) const { return key(a) < key(b); }
};

struct BlockPlace {
  int row, column;
};

struct FillBlocks {
  BlockElements<double, Space> elements;
  int size;
  double scale;
  detail::Array<BlockPlace, Space> places;  // empty for a vector

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t i) const {
    const int column = static_cast<int>(i % size);
    const int row = static_cast<int>(i / size % size);
    const std::ptrdiff_t block = i / size / size;
    std::uint64_t seed = i;
    double one = 0;
    if (places.size() > 0) {
      const std::uint64_t m = places(block).row * size + row;
      const std::uint64_t n = places(block).column * size + column;
      seed = m < n ? (m << 32) + n : (n << 32) + m;
      one = m == n ? 1 : 0;
    }
    elements.set(block, row, column,
                 {scale * random_value(2 * seed) + one, scale * random_value(2 * seed + 1)});
  }
};

}  // namespace

FccPattern::FccPattern(int sources) {
  const std::vector<Site> nearest = nearest_sites();
  struct Row {
    std::vector<int> sources;
    int index = 0;
  };
  std::map<Site, Row, MortonOrder> rows;
  for (int source = 0; source < sources; ++source) {
    for (int k = 0; k < zone_sites; ++k) {
      rows[shifted(nearest[source], nearest[k])].sources.push_back(source);
    }
  }
  int size = 0;
  for (auto& entry : rows) entry.second.index = size++;

  std::vector<int> a_start{0};
  std::vector<int> x_start{0};
  std::vector<int> a_column;
  std::vector<int> x_column;
  for (const auto& [site, row] : rows) {
    for (int k = 0; k < cluster_sites; ++k) {
      const auto neighbour = rows.find(shifted(site, nearest[k]));
      if (neighbour == rows.end()) continue;
      a_column.push_back(neighbour->second.index);
      const std::vector<int>& theirs = neighbour->second.sources;
      for (const int source : row.sources) {
        products += std::binary_search(theirs.begin(), theirs.end(), source) ? 1 : 0;
      }
    }
    std::sort(a_column.begin() + a_start.back(), a_column.end());
    x_column.insert(x_column.end(), row.sources.begin(), row.sources.end());
    a_start.push_back(static_cast<int>(a_column.size()));
    x_start.push_back(static_cast<int>(x_column.size()));
  }
  a = BlockPattern(size, size, a_start, a_column);
  x = BlockPattern(size, sources, x_start, x_column);
}

Workload::Workload(int sources, int block_size)
    : pattern(sources),
      a(Space(), pattern.a, block_size),
      x(Space(), pattern.x, block_size, block_size),
      y(Space(), pattern.x, block_size, block_size) {
  std::vector<BlockPlace> places;
  for (int row = 0; row < pattern.a.rows(); ++row) {
    for (int k = pattern.a.row_start()[row]; k < pattern.a.row_start()[row + 1]; ++k) {
      places.push_back({row, pattern.a.column()[k]});
    }
  }
  const Space space;
  const auto elements_of = [&](const BlockPattern& blocks) {
    return detail::Range<Space>(space, 0,
                                std::ptrdiff_t{blocks.blocks()} * block_size * block_size);
  };
  const double scale = 1 / std::sqrt(2.0 / 3 * cluster_sites * block_size);
  Kokkos::parallel_for("kokkr::bench::fill", elements_of(pattern.a),
                       FillBlocks{a.elements(), block_size, scale,
                                  detail::array_from(space, "kokkr::bench::places", places)});
  Kokkos::parallel_for("kokkr::bench::fill", elements_of(pattern.x),
                       FillBlocks{x.elements(), block_size, 1, {}});
  detail::fence(space);
}

}  // namespace kokkr::bench
