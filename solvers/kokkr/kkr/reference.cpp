#include <set>

#include <kokkr/base/memory.hpp>
#include <kokkr/kkr/reference.hpp>
#include <kokkr/math/harmonics.hpp>
#include <kokkr/math/lapack.hpp>

namespace kokkr::detail {
namespace {

double bytes_of(const SharedValues& values) {
  constexpr double bookkeeping = 150;
  return bookkeeping + static_cast<double>(values->size() * sizeof(Scalar));
}

/// Only very large clusters are solved on fewer threads than there are.
double clusters_at_once(const GreenOptions& options) {
  const double bytes = std::pow(options.screening.cluster_sites.value_or(1), 2) *
                       options.block_elements() * sizeof(Scalar);
  return bytes < 1e8 ? HUGE_VAL : free_host_bytes() / 2 / bytes;
}

}  // namespace

std::vector<SharedValues> ReferenceSystem::green(const BarrierTable& table,
                                                 const ForEach& for_each) {
  const std::vector<int>& shapes = table.shapes();
  const std::vector<Scalar>& energies = table.energies();
  std::vector<SharedValues> blocks(shapes.size() * energies.size());
  const auto energy_of = [&](int k) { return energies[k % count(energies)]; };
  const auto key_of = [&](int k) {
    return std::pair(EnergyKey(energy_of(k).real(), energy_of(k).imag()),
                     shapes[k / count(energies)]);
  };
  std::vector<int> missing;
  for (int k = 0; k < count(blocks); ++k) {
    if (const auto found = kept_.find(key_of(k)); found != kept_.end()) blocks[k] = found->second;
    if (!blocks[k]) missing.push_back(k);
  }

  std::vector<Wanted> wanted;
  wanted.reserve(missing.size());
  for (const int k : missing)
    wanted.push_back({&clusters_.barriers(key_of(k).second), k % count(energies), &blocks[k]});
  if (device_ != nullptr && !options_.screening.is_off()) solve_on_device(wanted, table, for_each);
  solve_on_host(wanted, table, for_each);
  solved_clusters += count(missing);
  for (const int k : missing) {
    if (bytes_of(blocks[k]) <= room_ && kept_.emplace(key_of(k), blocks[k]).second)
      room_ -= bytes_of(blocks[k]);
  }
  return blocks;
}

// The device wants clusters of one size, and the centre last.
void ReferenceSystem::solve_on_device(std::vector<Wanted> all, const BarrierTable& table,
                                      const ForEach& for_each) const {
  const auto is_smaller = [](const Wanted& a, const Wanted& b) {
    return a.barriers->size() < b.barriers->size();
  };
  std::sort(all.begin(), all.end(), is_smaller);
  const std::ptrdiff_t elements = options_.block_elements();
  for (auto next = all.begin(); next != all.end();) {
    const int sites = count(*next->barriers);
    const int most = device_->most_systems(options_.lmax, sites);
    if (most == 0) return;
    const auto alike = std::upper_bound(next, all.end(), *next, is_smaller) - next;
    std::vector<DenseCluster> some(even_part(static_cast<int>(alike), most));
    for_each(count(some), [&](int k) {
      const std::vector<Barrier> inwards(next[k].barriers->rbegin(), next[k].barriers->rend());
      for (const Barrier& barrier : inwards) some[k].positions.push_back(barrier.position);
      some[k].t = table.t_of_rows(inwards, next[k].energy);
      some[k].wave_number = wave_number(table.energies()[next[k].energy]);
    });
    const DenseBlocks found = device_->last_columns(options_.lmax, some);
    for_each(count(some), [&](int k) {
      if (!found.holds(k)) return;
      std::vector<Scalar> outwards;
      outwards.reserve(sites * elements);
      for (int site = sites - 1; site >= 0; --site) {
        const Scalar* block = &found.values[(k * sites + site) * elements];
        outwards.insert(outwards.end(), block, block + elements);
      }
      *next[k].blocks = std::make_shared<const std::vector<Scalar>>(std::move(outwards));
    });
    next += count(some);
  }
}

void ReferenceSystem::solve_on_host(std::vector<Wanted> all, const BarrierTable& table,
                                    const ForEach& for_each) const {
  const auto is_solved = [](const Wanted& one) { return *one.blocks != nullptr; };
  all.erase(std::remove_if(all.begin(), all.end(), is_solved), all.end());
  for (int first = 0, size = 0; first < count(all); first += size) {
    size = even_part(count(all) - first, clusters_at_once(options_));
    for_each(size, [&](int k) {
      const Wanted& one = all[first + k];
      *one.blocks = std::make_shared<const std::vector<Scalar>>(solve_cluster(
          *one.barriers, table.t_of_rows(*one.barriers, one.energy), table.energies()[one.energy]));
    });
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

// 1 - g t, by columns. g is symmetric.
std::vector<Scalar> ReferenceSystem::cluster_matrix(const std::vector<Barrier>& barriers,
                                                    const std::vector<Scalar>& t,
                                                    Scalar energy) const {
  const std::size_t size = options_.block_size();
  const std::size_t order = barriers.size() * size;
  std::vector<Scalar> matrix(order * order);
  for (std::size_t m = 0; m < barriers.size(); ++m) {
    for (std::size_t n = 0; n < m; ++n) {
      const std::vector<Scalar> g =
          free_space_(energy, barriers[n].position - barriers[m].position);
      for (std::size_t i = 0, row = n * size; i < size; ++i, ++row) {
        for (std::size_t j = 0, column = m * size; j < size; ++j, ++column) {
          matrix[column * order + row] = -g[i * size + j] * t[column];
          matrix[row * order + column] = -g[i * size + j] * t[row];
        }
      }
    }
  }
  for (std::size_t i = 0; i < order; ++i) matrix[i * (order + 1)] = 1;
  return matrix;
}

// Solves (1 - g t) G = g for the centre's column.
std::vector<Scalar> ReferenceSystem::solve_cluster(const std::vector<Barrier>& barriers,
                                                   const std::vector<Scalar>& t,
                                                   Scalar energy) const {
  std::vector<Scalar> blocks(options_.block_elements());
  blocks.reserve(barriers.size() * blocks.size());
  for (int site = 1; site < count(barriers); ++site) {
    const std::vector<Scalar> g = free_space_(energy, barriers[site].position);
    blocks.insert(blocks.end(), g.begin(), g.end());
  }
  if (options_.screening.is_off()) return blocks;

  const int size = options_.block_size();
  const int order = count(barriers) * size;
  std::vector<Scalar> matrix = cluster_matrix(barriers, t, energy);
  std::vector<Scalar> columns(blocks.size());
  for (int k = 0; k < count(blocks); ++k) columns[k % size * order + k / size] = blocks[k];
  std::vector<int> pivots(order);
  if (LAPACKE_zgesv_work(LAPACK_COL_MAJOR, order, size, matrix.data(), order, pivots.data(),
                         columns.data(), order) != 0)
    std::fill(columns.begin(), columns.end(), std::numeric_limits<double>::quiet_NaN());
  for (int k = 0; k < count(blocks); ++k) blocks[k] = columns[k % size * order + k / size];
  return blocks;
}

}  // namespace kokkr::detail
