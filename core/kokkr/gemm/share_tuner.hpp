// Finds the CPU's share of the products of one size.
#pragma once

#include <array>
#include <vector>

#include <kokkr/gemm/split_gemm.hpp>
#include <kokkr/parallel/share.hpp>

namespace kokkr::detail {

/// The cores that multiply also feed the GPU, so the share at which both end together may still
/// lose to either alone. So each of the three has a trial. The fastest then stays, and the others
/// get new trials the more often, the less those cost.
class ShareTuner {
 public:
  double next() const;
  void record(const GemmProfile& call);

 private:
  /// In the order of the trials: the threads that BLAS leaves spinning would hold up the GPU's.
  enum Way { gpu, both, cpu };

  struct Standing {
    double rate = 0;
    double due = 0;  // on the clock
  };

  double trial_rate();
  Way fastest() const;
  Way choose(double flops) const;

  Share share_;
  std::array<Standing, 3> standings_;
  Way way_ = gpu;
  std::vector<double> trial_;     // the rates of its calls so far
  double clock_ = 0, start_ = 0;  // the seconds of all calls, and of those before this trial
};

}  // namespace kokkr::detail
