// The order of the stencil's cubes on a GPU, which works on more of them at once than a beam holds.
// They go in *slabs* across the third axis, one brick thick, of which its cache holds a few.
#pragma once

#include <kokkr/grid/stencil_plan.hpp>

namespace kokkr::detail {

/// At most, in all lanes.
inline constexpr int slab_values = 450000;

/// The cubes of a brick stay together, and ascend.
void order_in_slabs(std::vector<Centre>& cubes, const Domain& domain, int lanes);

}  // namespace kokkr::detail
