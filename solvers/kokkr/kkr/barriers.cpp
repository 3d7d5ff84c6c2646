#include <set>

#include <kokkr/kkr/barriers.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {

std::vector<Scalar> t_of_barrier(const GreenOptions& options, double radius, Scalar energy) {
  if (options.screening.is_off()) return std::vector<Scalar>(options.lmax + 1);
  return t_matrix(SquareWell{options.screening.height()}, radius, options.lmax, energy);
}

BarrierTable::BarrierTable(const Clusters& clusters, const GreenOptions& options,
                           std::vector<int> shapes, std::vector<Scalar> energies,
                           const ForEach& for_each)
    : shapes_(std::move(shapes)), energies_(std::move(energies)) {
  std::set<double> radii;
  for (const int shape : shapes_) {
    for (const Barrier& barrier : clusters.barriers(shape)) radii.insert(barrier.radius);
  }
  radii_.assign(radii.begin(), radii.end());
  t_.resize(energies_.size() * radii_.size());
  for_each(count(t_), [&](int k) {
    t_[k] = t_of_barrier(options, radii_[k % count(radii_)], energies_[k / count(radii_)]);
  });
}

const std::vector<Scalar>& BarrierTable::t(const Barrier& barrier, int energy) const {
  const auto place =
      std::lower_bound(radii_.begin(), radii_.end(), barrier.radius) - radii_.begin();
  return t_[energy * radii_.size() + place];
}

std::vector<Scalar> BarrierTable::t_of_rows(const std::vector<Barrier>& barriers,
                                            int energy) const {
  std::vector<Scalar> rows;
  for (const Barrier& barrier : barriers) {
    const std::vector<Scalar>& by_l = t(barrier, energy);
    for (int l = 0; l < count(by_l); ++l) rows.insert(rows.end(), 2 * l + 1, by_l[l]);
  }
  return rows;
}

}  // namespace kokkr::detail
