// Finds the CPU's share of the products of one size.
#pragma once

#include <array>
#include <vector>

#include <kokkr/gemm/split_gemm.hpp>
#include <kokkr/parallel/share.hpp>

namespace kokkr::detail {

/// The cores that multiply also feed the GPU, so the share at which both end together may still
/// lose to either alone. So each of the three has a trial, and the fastest stays until the next.
class ShareTuner {
 public:
  double next() const;
  void record(const GemmProfile& call);

 private:
  /// In the order of the trials: the threads that BLAS leaves spinning would hold up the GPU's.
  enum Way { gpu, both, cpu };

  void end_trial();

  Share share_;
  Way way_ = gpu;
  std::vector<double> trial_;      // the rates of its calls so far
  std::array<double, 3> rates_{};  // of each way, in its last trial
  double seconds_ = 0;             // of this trial
  double all_trials_ = 0,
         settled_ = 0;  // the seconds of the last three; those left of their result
};

}  // namespace kokkr::detail
