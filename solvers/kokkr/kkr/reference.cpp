#include <set>

#include <kokkr/base/memory.hpp>
#include <kokkr/kkr/reference.hpp>
#include <kokkr/kkr/scattering.hpp>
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

StructureConstants::StructureConstants(int lmax) : lmax_(lmax), terms_(gaunt_coefficients(lmax)) {
  for (Gaunt& term : terms_) {
    if ((degree(term.first) - degree(term.second) + degree(term.third)) % 4 != 0) term.value *= -1;
  }
}

std::vector<Scalar> StructureConstants::operator()(Scalar energy, const Vector3& separation) const {
  const Scalar k = wave_number(energy);
  const std::vector<Scalar> h = hankel(2 * lmax_, k * length(separation));
  const std::vector<double> y = real_harmonics(2 * lmax_, separation);
  std::vector<Scalar> waves(y.size());
  for (int index = 0; index < count(y); ++index) {
    waves[index] = -4 * pi * imaginary_unit * k * h[degree(index)] * y[index];
  }
  const int size = (lmax_ + 1) * (lmax_ + 1);
  std::vector<Scalar> block(static_cast<std::size_t>(size) * size);
  add(waves.data(), block.data(), size, 1);
  return block;
}

void StructureConstants::add(const Scalar* waves, Scalar* block, std::size_t row_stride,
                             std::size_t column_stride) const {
  for (const Gaunt& term : terms_)
    block[term.first * row_stride + term.second * column_stride] += term.value * waves[term.third];
}

std::vector<SharedValues> ReferenceSystem::green(const std::vector<int>& shapes,
                                                 const std::vector<Scalar>& energies,
                                                 const ForEach& for_each) {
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

  for (int first = 0, size = 0; first < count(missing); first += size) {
    size = even_part(count(missing) - first, clusters_at_once(options_));
    for_each(size, [&](int task) {
      const int k = missing[first + task];
      blocks[k] = std::make_shared<const std::vector<Scalar>>(
          solve_cluster(clusters_.barriers(key_of(k).second), energy_of(k)));
    });
  }
  solved_clusters += count(missing);
  for (const int k : missing) {
    if (bytes_of(blocks[k]) <= room_ && kept_.emplace(key_of(k), blocks[k]).second)
      room_ -= bytes_of(blocks[k]);
  }
  return blocks;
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

std::vector<Scalar> ReferenceSystem::t_of(const Barrier& barrier, Scalar energy) const {
  if (options_.screening.is_off()) return std::vector<Scalar>(options_.lmax + 1);
  return t_matrix(SquareWell{options_.screening.height()}, barrier.radius, options_.lmax, energy);
}

// 1 - g t, by columns. g is symmetric.
std::vector<Scalar> ReferenceSystem::cluster_matrix(const std::vector<Barrier>& barriers,
                                                    Scalar energy) const {
  const std::size_t size = options_.block_size();
  const std::size_t order = barriers.size() * size;
  std::vector<Scalar> t;
  for (const Barrier& barrier : barriers) {
    const std::vector<Scalar> by_l = t_of(barrier, energy);
    for (int index = 0; index < options_.block_size(); ++index) t.push_back(by_l[degree(index)]);
  }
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
  std::vector<Scalar> matrix = cluster_matrix(barriers, energy);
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
