// Solves a rank's jobs. While a GPU solves one, a second thread uploads the next, a third builds
// and plans the one after, and a fourth may solve some on the CPU.
#pragma once

#include <kokkr/iterative/feeder.hpp>

namespace kokkr::detail {

/// False if it was stopped, and has saved what there is. Collective.
bool run_pipeline(const Call& call, const Setting& setting);

}  // namespace kokkr::detail
