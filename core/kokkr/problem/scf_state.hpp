// All that a self-consistency loop carries from one iteration to the next, as plain numbers for a
// checkpoint.
#pragma once

#include <functional>
#include <vector>

namespace kokkr::detail {

struct ScfState {
  std::vector<double> common;  // the same on all ranks
  int spheres = 0;             // of all ranks
  std::vector<int> own;        // ascending
  int tables = 0;
  /// Makes one of them when it is needed, since all together are large. It has a row for each of
  /// `own`.
  std::function<std::vector<double>(int)> table;
};

}  // namespace kokkr::detail
