// The names of the solver's methods and outcomes, which the solvers and the files share.
#pragma once

#include <array>
#include <string_view>

namespace kokkr {

enum class Method {
  tfqmr,      ///< transpose-free QMR: any A, two applications per iteration
  sqmr,       ///< QMR for A = A^T: one application per iteration; refuses any other A
  automatic,  ///< sqmr if A is symmetric, else tfqmr
};

enum class EigenMethod { davidson, rmm_diis };

constexpr std::string_view name(EigenMethod method) {
  return method == EigenMethod::davidson ? "davidson" : "rmm-diis";
}

/// How a scalar column ended, from best to worst. Files store these numbers.
enum class Outcome {
  converged = 0,
  iteration_limit = 1,
  stagnation = 2,  ///< restarts bring no gain, or rounding hides whether the tolerance is met
  breakdown = 3,   ///< the recurrence divides by zero, also after restarts; A may be singular
  not_finite = 4,  ///< NaN or infinity in A, B or the guess
  // A Green function can fail although its columns have converged.
  imprecise = 5,   ///< the estimated error of zone, mesh and cluster exceeds the precision
  impossible = 6,  ///< the density of states is clearly negative
};

constexpr std::string_view name(Method method) {
  return std::array{"tfqmr", "sqmr", "auto"}.at(static_cast<int>(method));
}

constexpr std::string_view name(Outcome outcome) {
  return std::array{"converged",  "iteration limit", "stagnation", "breakdown",
                    "not finite", "imprecise",       "impossible"}
      .at(static_cast<int>(outcome));
}

}  // namespace kokkr
