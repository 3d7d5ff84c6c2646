// How many sources and energies are solved together.
#pragma once

#include <kokkr/kkr/machine.hpp>
#include <kokkr/material/green_problem.hpp>

namespace kokkr::detail {

struct BatchSize {
  int sources, energies;
};

/// From counts alone, before any geometry. Throws a ResourceError if the results, one cluster or
/// one zone would not fit into memory.
BatchSize choose_batch_size(const GreenProblem& problem, const Machine& machine);

/// Throws a ResourceError unless the host can plan all sources as one batch.
void require_room_for_all_sources(const GreenProblem& problem);

/// How many clusters may be solved at the same time.
int clusters_at_once(const GreenProblem& problem);

}  // namespace kokkr::detail
