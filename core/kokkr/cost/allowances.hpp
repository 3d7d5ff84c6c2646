// What a run of `kokkr green` allows itself. The model predicts from the same figures.
#pragma once

#include <algorithm>

namespace kokkr::detail {

/// In which ranks build and exchange the operator's rows.
inline constexpr int max_rounds = 32;

/// Of the results that one rank puts together at a time, unless one energy has more.
inline constexpr double slab_bytes = 64e6;

/// Of the results that wait for a checkpoint.
inline constexpr double most_unsaved_bytes = 1 << 27;

/// A kill costs a twentieth of the seconds so far.
inline double checkpoint_interval(double seconds) { return std::clamp(0.05 * seconds, 5.0, 600.0); }

}  // namespace kokkr::detail
