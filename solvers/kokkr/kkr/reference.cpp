#include <future>
#include <set>

#include <kokkr/base/memory.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/kkr/cluster_equation.hpp>
#include <kokkr/kkr/reference.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {
namespace {

double bytes_of(const Screened& cluster) {
  constexpr double bookkeeping = 400;
  return bookkeeping + static_cast<double>(cluster.green->size() * sizeof(Scalar));
}

/// Only very large clusters are solved on fewer threads than there are. Throws unless one fits.
double clusters_at_once(int block_size, int sites) {
  const double bytes = host_cluster_bytes(block_size, sites);
  if (bytes < 1e8) return HUGE_VAL;
  require_host_memory(bytes, "one screening cluster");
  return free_host_bytes() / 2 / bytes;
}

/// From the block of each of the shape's places.
template <class BlockAt>
Screened collect(const ClusterShape& shape, int lmax, const BlockAt& block_at) {
  const int channels = lmax + 1;
  const int size = channels * channels;
  std::vector<Scalar> green;
  green.reserve(shape.barriers.size() * size * size);
  for (int site = 0; site < count(shape.barriers); ++site) {
    const Scalar* block = block_at(site);
    green.insert(green.end(), block, block + std::ptrdiff_t{size} * size);
  }
  std::vector<double> leak(size);
  for (int site = 0; site < count(shape.outside); ++site) {
    const Scalar* wave = block_at(count(shape.barriers) + site);
    for (int row = 0; row < size; ++row) {
      double* line = &leak[std::size_t{1} * degree(row) * channels];
      for (int l = 0; l < channels; ++l) {
        for (int m = -l; m <= l; ++m) line[l] += std::norm(*wave++);
      }
    }
  }
  return {std::make_shared<const std::vector<Scalar>>(std::move(green)), std::move(leak)};
}

/// Spare sites far away make up the number.
DenseCluster as_dense(const ClusterShape& shape, int sites, const BarrierTable& table, int energy) {
  constexpr double far_away = 1000;
  DenseCluster cluster{{shape.places(), table.t_of_rows(shape.barriers, energy)},
                       wave_number(table.energies()[energy])};
  while (count(cluster.positions) < sites)
    cluster.positions.push_back({far_away + count(cluster.positions), 0, 0});
  return cluster;
}

}  // namespace

std::vector<Screened> ReferenceSystem::screen(const BarrierTable& table, const ForEach& for_each) {
  const std::vector<int>& shapes = table.shapes();
  const std::vector<Scalar>& energies = table.energies();
  std::vector<Screened> all(shapes.size() * energies.size());
  const auto energy_of = [&](int k) { return energies[k % count(energies)]; };
  const auto key_of = [&](int k) {
    return std::pair(EnergyKey(energy_of(k).real(), energy_of(k).imag()),
                     shapes[k / count(energies)]);
  };
  std::vector<int> missing;
  for (int k = 0; k < count(all); ++k) {
    if (const auto found = kept_.find(key_of(k)); found != kept_.end()) all[k] = found->second;
    if (!all[k].green) missing.push_back(k);
  }

  std::vector<Wanted> wanted;
  wanted.reserve(missing.size());
  for (const int k : missing)
    wanted.push_back({&clusters_.shape(key_of(k).second), k % count(energies), &all[k]});
  if (device_ != nullptr && !options_.screening.is_off()) solve_on_device(wanted, table, for_each);
  solve_on_host(wanted, table, for_each);
  solved_clusters += count(missing);
  for (const int k : missing) {
    if (bytes_of(all[k]) <= room_ && kept_.emplace(key_of(k), all[k]).second)
      room_ -= bytes_of(all[k]);
  }
  return all;
}

// Clusters of about one size go together. The host collects some while the device solves the next.
void ReferenceSystem::solve_on_device(std::vector<Wanted> all, const BarrierTable& table,
                                      const ForEach& for_each) const {
  const auto size_of = [](const Wanted& one) {
    return count(one.shape->barriers) + count(one.shape->outside);
  };
  std::sort(all.begin(), all.end(),
            [&](const Wanted& a, const Wanted& b) { return size_of(a) < size_of(b); });
  const std::ptrdiff_t elements = options_.block_elements();
  std::future<void> collecting;
  for (auto next = all.begin(); next != all.end();) {
    const auto end = std::partition_point(
        next, all.end(), [&](const Wanted& one) { return size_of(one) <= 1.2 * size_of(*next); });
    const int most = device_->most_clusters(options_.lmax, size_of(end[-1]));
    if (most == 0) break;
    std::vector<DenseCluster> some(even_part(static_cast<int>(end - next), most));
    const int sites = size_of(next[count(some) - 1]);
    for_each(count(some),
             [&](int k) { some[k] = as_dense(*next[k].shape, sites, table, next[k].energy); });
    const DenseBlocks found = device_->first_columns(options_.lmax, some);
    if (collecting.valid()) collecting.get();
    collecting = std::async(std::launch::async, [this, &for_each, found, next, sites, elements] {
      for_each(count(found.residuals), [&](int k) {
        if (!found.holds(k)) return;
        *next[k].screened = collect(*next[k].shape, options_.lmax, [&](int site) {
          return &found.values[(k * sites + site) * elements];
        });
      });
    });
    next += count(some);
  }
  if (collecting.valid()) collecting.get();
}

void ReferenceSystem::solve_on_host(std::vector<Wanted> all, const BarrierTable& table,
                                    const ForEach& for_each) const {
  const auto is_solved = [](const Wanted& one) { return one.screened->green != nullptr; };
  all.erase(std::remove_if(all.begin(), all.end(), is_solved), all.end());
  int widest = 1;  // a source's own cluster may be wider than the options'
  for (const Wanted& one : all) widest = std::max(widest, scatterers(*one.shape));
  for (int first = 0, size = 0; first < count(all); first += size) {
    size = even_part(count(all) - first, clusters_at_once(options_.block_size(), widest));
    for_each(size, [&](int k) { *all[first + k].screened = solve_cluster(all[first + k], table); });
  }
}

void ReferenceSystem::keep_only(const std::vector<Scalar>& energies) {
  std::set<EnergyKey> wanted;
  for (const Scalar energy : energies) wanted.emplace(energy.real(), energy.imag());
  for (auto entry = kept_.begin(); entry != kept_.end();) {
    const bool stays = wanted.count(entry->first.first) > 0;
    if (!stays) room_ += bytes_of(entry->second);
    entry = stays ? std::next(entry) : kept_.erase(entry);
  }
}

Screened ReferenceSystem::solve_cluster(const Wanted& one, const BarrierTable& table) const {
  const ClusterShape& shape = *one.shape;
  const std::vector<Vector3> places = shape.places();
  const int size = options_.block_size();
  const SmallMatrix g = free_space_.matrix(table.energies()[one.energy], places, scatterers(shape));
  SmallMatrix waves = g.resized(g.rows, size);
  if (!options_.screening.is_off())
    ClusterEquation(g, table.t_of_rows(shape.barriers, one.energy)).scatter(waves);

  std::vector<Scalar> block(options_.block_elements());
  return collect(shape, options_.lmax, [&](int site) {
    for (int k = 0; k < count(block); ++k) block[k] = waves(site * size + k / size, k % size);
    return block.data();
  });
}

}  // namespace kokkr::detail
