#include <algorithm>

#include <kokkr/base/require.hpp>
#include <kokkr/kkr/batch_size.hpp>
#include <kokkr/kkr/dyson.hpp>
#include <kokkr/material/overlap.hpp>

namespace kokkr::detail {
namespace {

/// Solved clusters are kept for later batches, up to this size.
constexpr double kept_cluster_bytes = 256e6;

/// Replaces overlapping atoms by their tables.
std::vector<Species> with_potentials(const GreenProblem& problem, const NeighbourSearch& search) {
  std::vector<Species> species = problem.species;
  std::vector<AtomicSphere> spheres;
  for (const Species& one : species) {
    const auto* atom = std::get_if<OverlappingAtom>(&one.potential);
    if (atom != nullptr) spheres.push_back({atom->atomic_number, one.radius});
  }
  if (spheres.empty()) return species;
  require(spheres.size() == species.size(),
          "overlapping atoms cannot be mixed with other potentials");
  const std::vector<RadialTable> tables = overlap_atoms(problem.structure, search, spheres);
  for (int s = 0; s < count(species); ++s) species[s].potential = tables[s];
  return species;
}

}  // namespace

Dyson::Dyson(const GreenProblem& problem, const NeighbourSearch& search, const Reference& reference,
             const Machine& machine)
    : problem_(problem),
      reference_(reference),
      machine_(machine),
      channels_(problem.energies.size() * problem.species.size()) {
  const std::vector<Species> species = with_potentials(problem, search);
  machine.for_each(count(channels_), [&](int index) {
    const Species& one = species[index % species.size()];
    const Scalar energy = problem.energies[index / species.size()];
    const auto* well = std::get_if<SquareWell>(&one.potential);
    channels_[index] = well != nullptr ? scatter(*well, one.radius, problem.lmax, energy)
                                       : scatter(std::get<RadialTable>(one.potential), one.radius,
                                                 problem.lmax, energy);
  });
}

void Dyson::solve_clusters(const Batch& batch, int first_energy, int members) {
  if (cluster_bytes_ > kept_cluster_bytes) {
    clusters_.clear();
    cluster_bytes_ = 0;
  }
  std::vector<decltype(clusters_)::iterator> missing;
  for (int energy = first_energy; energy < first_energy + members; ++energy) {
    for (const Coupling& coupling : batch.couplings) {
      const auto [entry, is_new] = clusters_.try_emplace({energy, coupling.row.cluster});
      if (is_new) missing.push_back(entry);
    }
  }
  const int at_once = missing.size() > 1 ? clusters_at_once(problem_) : 1;
  for (int first = 0; first < count(missing); first += at_once) {
    machine_.for_each(std::min(at_once, count(missing) - first), [&](int index) {
      auto& [key, blocks] = *missing[first + index];
      blocks = reference_.green(key.second, problem_.energies[key.first]);
    });
  }
  for (const auto& entry : missing)
    cluster_bytes_ += static_cast<double>(sizeof(Scalar) * entry->second.size());
}

std::vector<Scalar> Dyson::root_of_dt(const Coupling::End& end, int energy) const {
  const std::vector<Scalar> barrier =
      reference_.barrier_t(end.barrier_radius, problem_.energies[energy]);
  std::vector<Scalar> roots;
  for (int l = 0; l <= problem_.lmax; ++l) {
    roots.insert(roots.end(), 2 * l + 1,
                 std::sqrt(channels(energy, end.species)[l].t - barrier[l]));
  }
  return roots;
}

/// The mean of the block from the column's cluster and the transposed one from the row's.
std::vector<Scalar> Dyson::symmetrised_green(const Coupling& coupling, int energy) const {
  const std::size_t size = problem_.block_size();
  std::vector<Scalar> green(size * size);
  const auto add_half = [&](const Coupling::End& end, std::size_t row_stride,
                            std::size_t column_stride) {
    if (end.partner < 0) return;
    const Scalar* block = &clusters_.at({energy, end.cluster})[end.partner * size * size];
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j)
        green[i * size + j] += block[i * row_stride + j * column_stride] / 2.0;
    }
  };
  add_half(coupling.column, size, 1);
  add_half(coupling.row, 1, size);
  return green;
}

DysonValues Dyson::values(const Batch& batch, int first_energy) {
  const int members = std::min(batch.members, count(problem_.energies) - first_energy);
  solve_clusters(batch, first_energy, members);

  const std::size_t size = problem_.block_size();
  const std::size_t elements = size * size;
  const int couplings = count(batch.couplings);
  std::vector<Scalar> a(elements * batch.members * couplings);
  std::vector<Scalar> half_scaled(a.size());  // S G_ref
  machine_.for_each(members * couplings, [&](int index) {
    const int energy = first_energy + index / couplings;
    const Coupling& coupling = batch.couplings[index % couplings];
    const std::vector<Scalar> green = symmetrised_green(coupling, energy);
    const std::vector<Scalar> left = root_of_dt(coupling.row, energy);
    const std::vector<Scalar> right = root_of_dt(coupling.column, energy);
    for (std::size_t k = 0; k < elements; ++k) {
      const double one = coupling.on_site() && k / size == k % size ? 1 : 0;
      half_scaled[index * elements + k] = left[k / size] * green[k];
      a[index * elements + k] = one - left[k / size] * right[k % size] * green[k];
    }
  });

  DysonValues values{std::move(a), {}, {}};
  values.b.reserve(elements * batch.b_entries.size());
  for (const auto& [member, coupling] : batch.b_entries) {
    const Scalar* block = &half_scaled[(member * couplings + coupling) * elements];
    values.b.insert(values.b.end(), block, block + elements);
  }
  for (int energy = first_energy; energy < first_energy + members; ++energy) {
    for (const int coupling : batch.source_coupling) {
      const std::vector<Scalar> green = symmetrised_green(batch.couplings[coupling], energy);
      values.c.insert(values.c.end(), green.begin(), green.end());
    }
  }
  values.c.resize(elements * batch.x.columns());
  return values;
}

}  // namespace kokkr::detail
