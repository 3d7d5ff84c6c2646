// How code that knows nothing of threads is given them.
#pragma once

#include <functional>

namespace kokkr::detail {

/// Runs `work(0)` to `work(count - 1)`, in any order, and passes on the first exception.
using ForEach = std::function<void(int count, const std::function<void(int)>& work)>;

/// The ForEach of one thread.
inline void one_by_one(int count, const std::function<void(int)>& work) {
  for (int task = 0; task < count; ++task) work(task);
}

}  // namespace kokkr::detail
