// Joules, from any number of sensors.
#pragma once

#include <map>
#include <memory>
#include <string>

#include <kokkr/perf/sensors.hpp>

namespace kokkr::perf {

/// A thread reads the sensors five times a second, to follow the power and to see every wrap of a
/// counter.
class EnergyMeter {
 public:
  EnergyMeter();
  EnergyMeter(const EnergyMeter&) = delete;
  EnergyMeter& operator=(const EnergyMeter&) = delete;
  ~EnergyMeter();

  /// It counts from now on. Sensors of one component add up.
  void add(Sensor sensor);

  /// For each component, up to now. NaN if one of its sensors cannot be read.
  std::map<std::string, double> joules();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kokkr::perf
