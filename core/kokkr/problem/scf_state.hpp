// All that a self-consistency loop carries from one iteration to the next, as plain numbers for a
// checkpoint.
#pragma once

#include <vector>

namespace kokkr::detail {

struct ScfState {
  std::vector<double> common;  // the same on all ranks
  int spheres = 0;             // of all ranks
  std::vector<int> own;        // ascending
  std::vector<double> rows;    // of equal length, for each of those
};

}  // namespace kokkr::detail
