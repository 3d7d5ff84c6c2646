// What `kokkr model predict` predicts.
#pragma once

#include "model.hpp"
#include "scaling.hpp"

namespace kokkr::driver {

struct Subject {
  double solves;  // more ranks would have no work
  std::function<Forecast(int nodes)> on;
  std::vector<std::string> notes;
};

/// Of a run with so many solves, of which this is one rank's portion.
Forecast forecast(const detail::Portion& portion, double solves, int nodes,
                  const detail::MachineModel& machine);

/// A run of `kokkr green`, or one of the last iterations of `kokkr scf`.
Subject from_input(const PredictArguments& arguments, const detail::MachineModel& machine,
                   Run& run);

}  // namespace kokkr::driver
