#include <algorithm>
#include <cmath>

#include <kokkr/base/memory.hpp>
#include <kokkr/kkr/batch_size.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {
namespace {

/// The rest is left to allocators, and to the errors of these estimates.
constexpr double usable_share = 0.85;

/// On the host while a batch is planned: the lists of a row, and the entries of one product.
constexpr double host_bytes_per_row = 400;
constexpr double host_bytes_per_pair = 130;

/// Indices of block products are 32 bits wide.
constexpr double max_pairs = 1 << 30;

double block_bytes(const GreenProblem& problem) {
  return sizeof(Scalar) * std::pow(problem.block_size(), 2);
}

double zone_sites(const GreenProblem& problem) {
  if (!problem.zone_radius) return problem.zone_sites;
  return 1 + 4 * pi / 3 * std::pow(*problem.zone_radius, 3) / problem.structure.volume_per_site();
}

double cluster_sites(const GreenProblem& problem) {
  return problem.screening.cluster_sites.value_or(19);
}

double cluster_bytes(const GreenProblem& problem) {
  return problem.screening.barrier == 0
             ? 1
             : std::pow(cluster_sites(problem), 2) * block_bytes(problem);
}

/// Block products for each block of X.
double row_pairs(const GreenProblem& problem) {
  return problem.screening.barrier == 0 ? zone_sites(problem)
                                        : std::min(zone_sites(problem), cluster_sites(problem));
}

double plan_bytes(const GreenProblem& problem) {
  return zone_sites(problem) * (host_bytes_per_row + row_pairs(problem) * host_bytes_per_pair);
}

double result_bytes(const GreenProblem& problem) {
  const double channels = problem.lmax + 1;
  const double per_source =
      (problem.keep_green ? block_bytes(problem) : 0) + sizeof(double) * (channels + 3);
  const double per_species = (sizeof(Channel) + sizeof(Scalar)) * channels;
  return count(problem.energies) *
         (count(problem.sources) * per_source + count(problem.species) * per_species);
}

/// The largest size up to `limit` that cuts `total` into nearly equal parts.
int even_part(int total, double limit) {
  return divide_up(total, divide_up(total, static_cast<int>(std::clamp<double>(limit, 1, total))));
}

}  // namespace

BatchSize choose_batch_size(const GreenProblem& problem, const Machine& machine) {
  double host = usable_share * free_host_bytes();
  require_memory(result_bytes(problem), host,
                 "the results (output.green = false drops the blocks)");
  host -= result_bytes(problem);
  require_memory(cluster_bytes(problem), host, "one screening cluster");

  const double zone = zone_sites(problem);
  const bool screened = problem.screening.barrier != 0;
  const double pairs = row_pairs(problem);
  // B, and a crystal's few distinct blocks. Without screening those span twice the zone's radius.
  const double values = (screened ? 3 * pairs : 17 * zone) * block_bytes(problem);
  const double on_host = plan_bytes(problem) + 2 * values;
  const double on_device = zone * machine.bytes_per_block(problem.block_size(), pairs) + values;
  // Counts as if the two memories were one, which they are on a CPU.
  const double device = usable_share * machine.free_bytes() - result_bytes(problem);
  require_memory(on_device + on_host, device, "one zone");
  require_memory(on_host, host, "the plan of one zone");

  const double columns = std::min({device / (on_device + on_host), host / on_host,
                                   max_pairs / (zone * pairs), machine.ample_bytes() / on_device});
  const int sources = even_part(count(problem.sources), columns);
  return {sources, even_part(count(problem.energies), columns / sources)};
}

void require_room_for_all_sources(const GreenProblem& problem) {
  require_memory(cluster_bytes(problem) + count(problem.sources) * plan_bytes(problem),
                 free_host_bytes(), "the system of all these sources");
}

int clusters_at_once(const GreenProblem& problem) {
  return static_cast<int>(std::clamp(free_host_bytes() / 2 / cluster_bytes(problem), 1.0, 1e6));
}

}  // namespace kokkr::detail
