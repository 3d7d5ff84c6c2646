#include <set>

#include <kokkr/kkr/barriers.hpp>
#include <kokkr/kkr/scattering.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {
namespace {

/// From a barrier's radius to its t for each l.
std::function<std::vector<Scalar>(double)> scattering_at(const Geometry& geometry, Scalar energy) {
  const Screening& screening = geometry.options.screening;
  const int lmax = geometry.options.lmax;
  if (screening.is_off()) return [=](double /*radius*/) { return std::vector<Scalar>(lmax + 1); };
  if (screening.is_fitted()) {
    return [energy, radii = geometry.barrier_fit(screening.cluster_sites.value()).at(energy)](
               double radius) { return t_of_hard_spheres(radii, radius, energy); };
  }
  return [=, well = SquareWell{screening.height()}](double radius) {
    return t_matrix(well, radius, lmax, energy);
  };
}

}  // namespace

void fit_barriers(const Geometry& geometry, const Screening& screening,
                  const std::vector<Scalar>& energies, const std::vector<int>& chosen) {
  if (screening.is_off() || !screening.is_fitted()) return;
  for (const int energy : chosen)
    geometry.barrier_fit(screening.cluster_sites.value()).at(energies[energy]);
}

BarrierTable::BarrierTable(const Clusters& clusters, std::vector<int> shapes,
                           std::vector<Scalar> energies, const ForEach& for_each)
    : shapes_(std::move(shapes)), energies_(std::move(energies)) {
  std::set<double> radii;
  for (const int shape : shapes_) {
    for (const Barrier& barrier : clusters.barriers(shape)) radii.insert(barrier.radius);
  }
  radii_.assign(radii.begin(), radii.end());
  if (radii_.empty()) return;
  std::vector<std::function<std::vector<Scalar>(double)>> t_at;
  t_at.reserve(energies_.size());
  for (const Scalar energy : energies_) t_at.push_back(scattering_at(clusters.geometry(), energy));
  t_.resize(energies_.size() * radii_.size());
  for_each(count(t_), [&](int k) { t_[k] = t_at[k / count(radii_)](radii_[k % count(radii_)]); });
}

const std::vector<Scalar>& BarrierTable::t(const Barrier& barrier, int energy) const {
  const auto place =
      std::lower_bound(radii_.begin(), radii_.end(), barrier.radius) - radii_.begin();
  return t_[energy * radii_.size() + place];
}

std::vector<Scalar> BarrierTable::t_of_rows(const std::vector<Barrier>& barriers,
                                            int energy) const {
  std::vector<Scalar> rows;
  for (const Barrier& barrier : barriers) append_orbitals(t(barrier, energy), rows);
  return rows;
}

}  // namespace kokkr::detail
