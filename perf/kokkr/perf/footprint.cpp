#include <algorithm>

#include <kokkr/base/memory.hpp>
#include <kokkr/base/recycler.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/perf/footprint.hpp>

namespace kokkr::detail {
namespace {

// What the host's lists take, with their allocators' overhead.
constexpr double bytes_per_atom = 160;      // the structure, the search and the division
constexpr double bytes_per_member = 24;     // of each site's cluster
constexpr double bytes_per_barrier = 100;   // of each distinct cluster
constexpr double bytes_per_zone_site = 90;  // of a batch, while it is planned
/// Of the lists from which it was planned, for a batch that waits.
constexpr double waiting_share = 0.3;

/// Recycled arrays have room to spare.
constexpr double slack = 1 + 1.0 / Recycler::spare_divisor;

/// Those of HDF5 and LAPACK.
constexpr double buffer_bytes = 6e6;

/// While results are put together or saved.
constexpr double result_copies = 3;

/// They wait for the next checkpoint, which copies them.
double unsaved_bytes(double all, double seconds) {
  const double interval = checkpoint_interval(seconds);
  return seconds < interval
             ? all
             : result_copies * std::min(most_unsaved_bytes, all * interval / seconds);
}

/// Of the dense solver, in the round that has the most clusters.
double cluster_bytes_on_gpu(const Portion& portion, const MachineModel& machine) {
  const std::vector<double>& fresh = portion.rows.fresh;
  if (!portion.screened || fresh.empty()) return 0;
  const int lmax = static_cast<int>(std::ceil(std::sqrt(portion.block_size))) - 1;
  const double sites = portion.cluster + sites_outside;
  const double each = device_cluster_bytes(padded_bytes(portion.block_size, machine), lmax, sites);
  const double clusters =
      portion.rows.solved * portion.batch.points * *std::max_element(fresh.begin(), fresh.end());
  const int at_once = dense_systems(HUGE_VAL, each, static_cast<int>(std::ceil(sites)));
  return slack * each * std::min<double>(clusters, at_once);
}

}  // namespace

double padded_bytes(int block_size, const MachineModel& machine) {
  const bool fitted = machine.fit && machine.fit->block_size == block_size;
  return block_bytes(block_size) * (fitted ? machine.fit->padding : 1);
}

Footprint predict_memory(const Portion& portion, double seconds, const MachineModel& machine) {
  const int size = portion.block_size;
  const double members = portion.batch.points * portion.k_points;
  const double columns = portion.batch.sources * members;
  const double lanes = std::min<double>(portion.lanes, portion.batches());
  const double systems = machine.gpu ? std::min(lanes + waiting_batches, portion.batches()) : 1;
  const double values =
      (members * portion.stored_blocks + columns * portion.cluster) * padded_bytes(size, machine);
  const double pairs = columns * portion.products * sizeof(Pair);
  const double vector = columns * portion.zone * padded_bytes(size, machine);
  const double for_rounding =
      portion.rounds ? rounded_share * values - (solver_vectors - rounding_vectors) * vector : 0;
  const double in_lane =
      columns * portion.zone * solver_bytes(padded_bytes(size, machine), size, 0) + for_rounding;
  const double solver = slack * (lanes * in_lane + systems * (values + pairs));

  const RowCounts& rows = portion.rows;
  const double lists =
      portion.atoms * bytes_per_atom +
      portion.cluster * (rows.sites * bytes_per_member + rows.shapes * bytes_per_barrier);
  const double plans =
      (1 + waiting_share * (systems - 1)) *
      (portion.links * planning_bytes_per_link + columns * portion.zone * bytes_per_zone_site);
  const double energy = portion.sources * portion.result_bytes;
  const double slab = std::clamp(slab_bytes, energy, energy * portion.points);
  const double held = rows.held_blocks * portion.batch.points * block_bytes(size);
  const double computing = lists + held + plans + unsaved_bytes(energy * portion.points, seconds);
  const double idle = buffer_bytes + (machine.fit ? machine.fit->idle_bytes : 0);
  const double host = idle + std::max(computing, result_copies * slab);
  const double fitting = idle + lists + (portion.fitted ? fitting_bytes(size, portion.cluster) : 0);
  if (!machine.gpu) return {std::max(fitting, host + solver), 0};
  const double resident = std::min(held, MemoryBudget{machine.gpu->memory, 0}.row_bytes());
  return {std::max(fitting, host + std::min<double>(staged_bytes, 2 * values)),
          solver + slack * resident + cluster_bytes_on_gpu(portion, machine) +
              (machine.fit ? machine.fit->idle_gpu_bytes : 0)};
}

Footprint paper_memory(const perf::Workload& of_rank, const MachineModel& machine) {
  const double bytes = perf::paper_exchange(of_rank).transfers / of_rank.points;
  return {bytes, machine.gpu ? bytes / of_rank.atoms : 0};
}

}  // namespace kokkr::detail
