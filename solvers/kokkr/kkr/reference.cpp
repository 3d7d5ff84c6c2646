#include <algorithm>
#include <limits>

#include <kokkr/base/lapack.hpp>
#include <kokkr/kkr/reference.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {
namespace {

constexpr int default_cluster_sites = 13;

/// Lengths that agree to this, in Bohr, count as equal.
constexpr double resolution = 1e-10;

}  // namespace

Reference::Reference(const NeighbourSearch& search, const Screening& screening, int lmax,
                     double unscreened_range)
    : search_(search),
      screening_(screening),
      lmax_(lmax),
      unscreened_range_(unscreened_range),
      free_space_(lmax) {}

double Reference::barrier_radius(int site) {
  if (screening_.barrier_radius) return *screening_.barrier_radius;
  const auto [entry, is_new] = radii_.try_emplace(site);
  if (is_new) {
    const double radius = search_.nearest_distance(site) / 2;
    entry->second =
        distinct_radii_.try_emplace(std::llround(radius / resolution), radius).first->second;
  }
  return entry->second;
}

const Cluster& Reference::cluster(int site) {
  const auto [entry, is_new] = clusters_.try_emplace(site);
  Cluster& cluster = entry->second;
  if (!is_new) return cluster;

  const std::vector<Neighbour> neighbours =
      screening_.barrier == 0    ? search_.within(site, unscreened_range_)
      : screening_.cluster_sites ? search_.at_most(site, *screening_.cluster_sites)
                                 : search_.at_least(site, default_cluster_sites);
  std::vector<Barrier> shape;
  std::vector<long long> key;
  for (const auto& [image, at, distance] : neighbours) {
    cluster.images.push_back(image);
    shape.push_back({at, barrier_radius(image.site)});
    for (const double x : {at.x, at.y, at.z, shape.back().radius})
      key.push_back(std::llround(x / resolution));
  }
  cluster.kind = kind_of_shape_.try_emplace(std::move(key), kinds()).first->second;
  if (cluster.kind == kinds()) shapes_.push_back(std::move(shape));
  return cluster;
}

std::vector<Scalar> Reference::barrier_t(double radius, Scalar energy) const {
  if (screening_.barrier == 0) return std::vector<Scalar>(lmax_ + 1);
  return t_matrix(SquareWell{screening_.barrier}, radius, lmax_, energy);
}

// Solves (1 - g t) G = g for the centre's column.
std::vector<Scalar> Reference::green(int kind, Scalar energy) const {
  const std::vector<Barrier>& shape = shapes_[kind];
  const int size = (lmax_ + 1) * (lmax_ + 1);
  std::vector<Scalar> blocks(static_cast<std::size_t>(size) * size);
  for (int site = 1; site < count(shape); ++site) {
    const std::vector<Scalar> g = free_space_(energy, shape[site].position);
    blocks.insert(blocks.end(), g.begin(), g.end());
  }
  if (screening_.barrier == 0) return blocks;

  const int order = count(shape) * size;
  const auto at = [order](int row, int column) {
    return static_cast<std::size_t>(column) * order + row;
  };
  std::vector<Scalar> matrix(at(0, order));
  for (int m = 0; m < count(shape); ++m) {
    const std::vector<Scalar> t = barrier_t(shape[m].radius, energy);
    for (int n = 0; n < count(shape); ++n) {
      if (n == m) continue;
      const std::vector<Scalar> g = free_space_(energy, shape[n].position - shape[m].position);
      for (int j = 0; j < size; ++j) {
        const Scalar factor = -t[degree(j)];
        for (int i = 0; i < size; ++i)
          matrix[at(n * size + i, m * size + j)] = factor * g[i * size + j];
      }
    }
  }
  for (int i = 0; i < order; ++i) matrix[at(i, i)] = 1;

  std::vector<Scalar> columns(blocks.size());
  for (int k = 0; k < count(blocks); ++k) columns[at(k / size, k % size)] = blocks[k];
  std::vector<int> pivots(order);
  int info = 0;
  zgesv_(&order, &size, matrix.data(), &order, pivots.data(), columns.data(), &order, &info);
  if (info != 0)
    std::fill(columns.begin(), columns.end(), std::numeric_limits<double>::quiet_NaN());
  for (int k = 0; k < count(blocks); ++k) blocks[k] = columns[at(k / size, k % size)];
  return blocks;
}

}  // namespace kokkr::detail
