// Fits a latency-bandwidth model to timings.
#pragma once

#include <vector>

#include <kokkr/cost/machine_model.hpp>

namespace kokkr::detail {

struct Timing {
  Amounts amounts;
  double seconds;
};

inline constexpr int folds = 8;

double seconds_for(const PhaseModel& model, const Amounts& amounts);

/// By least squares of the relative errors, with no rate below zero. Its error is the root mean
/// square over `folds` fits, each tried on the timings that it left out.
PhaseModel fit_phase(const std::vector<Timing>& timings);

}  // namespace kokkr::detail
