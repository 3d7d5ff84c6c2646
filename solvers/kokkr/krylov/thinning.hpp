// Most blocks of a wide cluster are faint. Recurrences that leave them out cost a fraction, and
// still gain two digits before they must start again from the true residual.
#pragma once

#include <kokkr/block/plan.hpp>

namespace kokkr::detail {

/// For an A near the identity.
struct MarkFaintBlocks {
  static constexpr double faint_norm = 0.01;

  const double* a;
  int reals;  // of a block
  int* is_faint;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t block) const {
    double squared = 0;
    for (int k = 0; k < reals && squared < faint_norm * faint_norm; ++k)
      squared += a[block * reals + k] * a[block * reals + k];
    is_faint[block] = squared < faint_norm * faint_norm ? 1 : 0;
  }
};

/// Of one source.
struct PairCount {
  int all, kept;

  /// Else the restarts cost more than they save.
  KOKKOS_FUNCTION bool is_worth_thinning() const { return kept <= all / 2; }
};

/// It first counts, and then lists. A task's pairs keep their place.
struct ThinPairs {
  const Task* tasks;
  const Pair* pairs;
  const int* is_faint;
  PairCount* counts;
  Task* thin_tasks = nullptr;  // none while they are counted
  Pair* thin_pairs = nullptr;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    Task task = tasks[index];
    PairCount& own = counts[task.source];
    const bool keeps_all = thin_tasks != nullptr && !own.is_worth_thinning();
    int kept = 0;
    for (int k = 0; k < task.pair_count; ++k) {
      const Pair pair = pairs[task.first_pair + k];
      if (is_faint[pair.a] != 0 && !keeps_all) continue;
      if (thin_pairs != nullptr) thin_pairs[task.first_pair + kept] = pair;
      if (kept++ == 0) task.head = pair;
    }
    if (thin_tasks != nullptr) {
      task.pair_count = kept;
      thin_tasks[index] = task;
    } else {
      Kokkos::atomic_add(&own.all, task.pair_count);
      Kokkos::atomic_add(&own.kept, kept);
    }
  }
};

/// Takes the faint blocks of `a` out of a plan. What a source loses depends on no other.
template <class Space>
void thin_out(const Space& space, const Array<double, Space>& a, Plan<float, Space>& plan) {
  const std::ptrdiff_t blocks =
      std::ptrdiff_t{plan.matrix->sharing.members} * plan.matrix->stored_blocks;
  const auto is_faint = uninitialized<int>(space, "kokkr::is_faint", blocks);
  Kokkos::parallel_for(
      "kokkr::mark_faint_blocks", Range<Space>(space, 0, blocks),
      MarkFaintBlocks{a.data(), static_cast<int>(a.size() / blocks), is_faint.data()});

  std::vector<PairCount> counts(plan.flops.size());
  const auto counted = array_from(space, "kokkr::pair_counts", counts);
  const auto tasks = uninitialized<Task>(space, "kokkr::thin_tasks", plan.tasks.size());
  const auto pairs = uninitialized<Pair>(space, "kokkr::thin_pairs", plan.pairs.size());
  ThinPairs kernel{plan.tasks.data(), plan.pairs.data(), is_faint.data(), counted.data()};
  Kokkos::parallel_for("kokkr::count_thin_pairs", Range<Space>(space, 0, tasks.size()), kernel);
  kernel.thin_tasks = tasks.data();
  kernel.thin_pairs = pairs.data();
  Kokkos::parallel_for("kokkr::list_thin_pairs", Range<Space>(space, 0, tasks.size()), kernel);
  download(space, counted, counts.data());

  plan.tasks = tasks;
  plan.pairs = pairs;
  for (int source = 0; source < count(counts); ++source) {
    if (counts[source].is_worth_thinning())
      plan.flops[source] *= 1.0 * counts[source].kept / counts[source].all;
  }
}

}  // namespace kokkr::detail
