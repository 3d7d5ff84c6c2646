// The block Davidson method. Its basis is the states, the direction of their last change, and the
// preconditioned residuals of the batches that are still open.
#pragma once

#include <kokkr/eigen/ritz_states.hpp>

namespace kokkr::detail {

class Davidson {
 public:
  /// Of states, beside the two that `ritz` has.
  static constexpr int sets = 4;

  explicit Davidson(RitzStates& ritz);

  /// To be called if anything else has changed the states.
  void forget() { has_change_ = false; }

  void step(double tolerance);

 private:
  /// Makes the corrections of the open batches, orthonormal to `basis`, and returns their number.
  int correct(const States& basis, double tolerance);

  RitzStates& ritz_;
  States change_, h_change_, fresh_, h_fresh_;
  bool has_change_ = false;
};

}  // namespace kokkr::detail
