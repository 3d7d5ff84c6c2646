// The two ways in which a call into kokkr fails. A solve that does not converge is neither: it
// returns a report.
#pragma once

#include <stdexcept>

namespace kokkr {

/// The caller's data or arguments are wrong. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine cannot do what was asked: too little memory, a full disk.
class ResourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace kokkr
