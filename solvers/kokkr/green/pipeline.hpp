// Solves a rank's jobs. While a GPU solves one, a second thread uploads the next, a third builds
// and plans the one after, and a fourth may solve some on the CPU.
#pragma once

#include <kokkr/green/setting.hpp>

namespace kokkr::detail {

/// Adds the records that the ranks' stores lack. False if it was stopped, and has saved what there
/// is. Collective.
bool solve_points(const GreenProblem& problem, const Setting& setting, RecordStore& store,
                  Effort& effort);

}  // namespace kokkr::detail
