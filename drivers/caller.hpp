// Whoever runs a command: a shell, or Python.
#pragma once

#include <string>
#include <vector>

#include <kokkr/base/numbers.hpp>

namespace kokkr::driver {

class Caller : detail::NoCopy {
 public:
  virtual ~Caller() = default;

  /// Results. A failure shows when the run ends: it must not keep the files from being written.
  virtual void print(const std::string& text) = 0;

  /// Progress and messages.
  virtual void tell(const std::string& text) = 0;
  virtual bool is_terminal() const = 0;

  /// From now on a stop loses nothing.
  virtual void allow_stops() {}
  virtual bool wants_stop() const = 0;

  /// It runs until the caller's own end.
  virtual void start_kokkos(const std::vector<std::string>& options) = 0;
};

}  // namespace kokkr::driver
