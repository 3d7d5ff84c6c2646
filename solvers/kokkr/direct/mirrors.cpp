#include <bitset>
#include <set>

#include <kokkr/direct/dense_dyson.hpp>
#include <kokkr/direct/mirrors.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {
namespace {

constexpr unsigned axis_sets = 8;

Vector3 mirrored(const Vector3& v, unsigned axes) {
  return {(axes & 1U) != 0 ? -v.x : v.x, (axes & 2U) != 0 ? -v.y : v.y,
          (axes & 4U) != 0 ? -v.z : v.z};
}

bool is_odd(unsigned bits) { return std::bitset<3>(bits).count() % 2 == 1; }

/// Through the centre of the sites. Empty if it is no symmetry, to 1e-6 Bohr.
std::vector<int> mirrored_sites(const Geometry& geometry, unsigned axes) {
  const Structure& structure = geometry.structure;
  const Vector3 centre =
      1.0 / structure.sites() *
      std::accumulate(structure.positions.begin(), structure.positions.end(), Vector3{0, 0, 0});
  std::vector<int> images;
  for (int site = 0; site < structure.sites(); ++site) {
    const std::vector<Neighbour> found = geometry.search.in_any_order(
        centre + mirrored(structure.positions[site] - centre, axes), 0);
    if (found.empty() || structure.species[found[0].image.site] != structure.species[site])
      return {};
    images.push_back(found[0].image.site);
  }
  return images;
}

}  // namespace

Mirrors::Mirrors(const Geometry& geometry)
    : size_(geometry.options.block_size()),
      order_(size_ * geometry.structure.sites()),
      odd_axes_(size_),
      mirrors_{{0, first_numbers(geometry.structure.sites())}} {
  const Vector3 anywhere{0.31, 0.47, 0.83};
  const std::vector<double> harmonics = real_harmonics(geometry.options.lmax, anywhere);
  for (const unsigned axis : {1U, 2U, 4U}) {
    const std::vector<double> turned =
        real_harmonics(geometry.options.lmax, mirrored(anywhere, axis));
    for (std::size_t index = 0; index < size_; ++index)
      odd_axes_[index] |= turned[index] * harmonics[index] < 0 ? axis : 0;
  }
  for (unsigned axes = 1; axes < axis_sets && geometry.structure.is_free(); ++axes) {
    if (std::vector<int> sites = mirrored_sites(geometry, axes); !sites.empty())
      mirrors_.push_back({axes, std::move(sites)});
  }
  // With fewer mirrors, some parities cannot be told apart.
  std::set<unsigned> seen;
  for (unsigned odd_axes = 0; odd_axes < axis_sets; ++odd_axes) {
    unsigned signs = 0;
    for (const Mirror& mirror : mirrors_)
      signs = 2 * signs + (is_odd(mirror.axes & odd_axes) ? 1 : 0);
    if (seen.insert(signs).second) add_parity(odd_axes);
  }
  if (parities_.size() == mirrors_.size()) {  // a lone atom has no orbital of some
    const auto is_empty = [](const Parity& parity) { return parity.rows.empty(); };
    parities_.erase(std::remove_if(parities_.begin(), parities_.end(), is_empty), parities_.end());
    return;
  }
  mirrors_.resize(1);  // at the very edge of the tolerance they may be no group
  parities_.clear();
  add_parity(0);
}

double Mirrors::sign(const Mirror& mirror, unsigned odd_axes, std::size_t row) const {
  return is_odd(mirror.axes & (odd_axes ^ odd_axes_[row % size_])) ? -1 : 1;
}

void Mirrors::add_parity(unsigned odd_axes) {
  Parity& parity = parities_.emplace_back(Parity{odd_axes, {}, {}});
  for (std::size_t row = 0; row < order_; ++row) {
    bool is_first = true;
    double kept = 0;
    for (const Mirror& mirror : mirrors_) {
      is_first = is_first && image(mirror, row) >= row;
      kept += image(mirror, row) == row ? sign(mirror, odd_axes, row) : 0;
    }
    if (!is_first || kept == 0) continue;
    parity.rows.push_back(row);
    parity.shares.push_back(1 / kept);
  }
}

double Mirrors::flops(int sites) const {
  double sum = 0;
  for (const Parity& parity : parities_)
    sum += dyson_flops(count(parity.rows), sites * static_cast<double>(size_));
  return sum;
}

std::vector<Scalar> Mirrors::solve(const std::vector<Scalar>& g, const std::vector<Scalar>& t,
                                   const std::vector<int>& sites) const {
  std::vector<Scalar> x;
  if (!split()) {
    x.reserve(sites.size() * size_ * order_);
    for (const int site : sites)
      x.insert(x.end(), g.data() + site * size_ * order_, g.data() + (site + 1) * size_ * order_);
    solve_dyson(g, t, x);
    return x;
  }
  const std::size_t columns = sites.size() * size_;
  x.resize(columns * order_);
  for (const Parity& parity : parities_) {
    const std::size_t order = parity.rows.size();

    const auto add_part = [&](std::size_t column, double factor, Scalar* part) {
      for (const Mirror& mirror : mirrors_) {
        const double weight = factor * sign(mirror, parity.odd_axes, column);
        const Scalar* values = &g[image(mirror, column) * order_];
        for (std::size_t k = 0; k < order; ++k) part[k] += weight * values[parity.rows[k]];
      }
    };
    std::vector<Scalar> folded(order * order);
    std::vector<Scalar> own_t(order);
    for (std::size_t k = 0; k < order; ++k) {
      add_part(parity.rows[k], parity.shares[k], &folded[k * order]);
      own_t[k] = t[parity.rows[k]];
    }
    std::vector<Scalar> y(columns * order);
    for (std::size_t k = 0; k < columns; ++k)
      add_part(sites[k / size_] * size_ + k % size_, 1.0 / count(mirrors_), &y[k * order]);
    solve_dyson(std::move(folded), own_t, y);
    for (std::size_t column = 0; column < columns; ++column)
      for (std::size_t k = 0; k < order; ++k) {
        const std::size_t row = parity.rows[k];
        const Scalar share = parity.shares[k] * y[column * order + k];
        for (const Mirror& mirror : mirrors_)
          x[column * order_ + image(mirror, row)] += sign(mirror, parity.odd_axes, row) * share;
      }
  }
  return x;
}

}  // namespace kokkr::detail
