// The error function of a complex argument.
#pragma once

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

/// exp(z^2) erfc(z) for Re z >= 0, to 1e-13. It is Faddeeva's function at i z.
Scalar scaled_erfc(Scalar z);

}  // namespace kokkr::detail
