// Adds up the readings of one sensor.
#pragma once

#include <cmath>

#include <kokkr/perf/sensors.hpp>

namespace kokkr::detail {

class Tally {
 public:
  Tally(perf::Sensor::Kind kind, double range) : kind_(kind), range_(range) {}

  /// A counter may wrap once between two readings. Where its range is not known, it is taken to
  /// have been at its end.
  void take(double seconds, double reading) {
    if (seen_ && kind_ == perf::Sensor::Kind::power) {
      joules_ += (reading + reading_) / 2 * (seconds - seconds_);
    } else if (seen_) {
      joules_ += reading - reading_ + (reading < reading_ ? std::fmax(range_, reading_) : 0);
    }
    seen_ = true;
    seconds_ = seconds;
    reading_ = reading;
  }

  /// Since the first reading.
  double joules() const { return joules_; }

 private:
  perf::Sensor::Kind kind_;
  double range_;
  bool seen_ = false;
  double seconds_ = 0, reading_ = 0, joules_ = 0;
};

}  // namespace kokkr::detail
