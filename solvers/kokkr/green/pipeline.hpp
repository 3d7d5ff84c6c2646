// Solves a rank's jobs. Beside a GPU, a second thread builds, plans and uploads the next one
// meanwhile, and a third may solve some on the CPU.
#pragma once

#include <kokkr/green/setting.hpp>

namespace kokkr::detail {

/// Adds the records that the ranks' stores lack. False if it was stopped, and has saved what there
/// is. Collective.
bool solve_points(const GreenProblem& problem, const Setting& setting, RecordStore& store,
                  Effort& effort);

}  // namespace kokkr::detail
