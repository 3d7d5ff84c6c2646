// How code that knows nothing of threads is given them.
#pragma once

#include <functional>

namespace kokkr::detail {

/// Runs `work(0)` to `work(count - 1)`, in any order, and passes on the first exception.
using ForEach = std::function<void(int count, const std::function<void(int)>& work)>;

}  // namespace kokkr::detail
