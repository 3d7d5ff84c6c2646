// Finds the CPU's share of the products of one size.
#pragma once

#include <algorithm>
#include <array>

#include <kokkr/gemm/split_gemm.hpp>
#include <kokkr/parallel/share.hpp>

namespace kokkr::detail {

/// The cores that multiply also feed the GPU, so the share at which both end together may still
/// lose to either alone. All three are tried, and the fastest stays.
class ShareTuner {
 public:
  double next() const {
    if (tries(both) < 4 && share_.of_helper() > 0) return share_.of_helper();
    if (tries(gpu) < 3) return 0;
    if (tries(cpu) < 3 && cpu_may_win()) return 1;
    if (rate(both) > margin * std::max(rate(gpu), rate(cpu))) return share_.of_helper();
    return rate(cpu) > rate(gpu) ? 1 : 0;
  }

  void record(const GemmProfile& call) {
    flops_ = call.flops;
    Record& record = records_[call.cpu_share == 0 ? gpu : call.cpu_share == 1 ? cpu : both];
    ++record.tries;
    record.rate = std::max(record.rate, call.flops / call.seconds);
    if (&record != &records_[both]) return;
    share_.record(Share::Side::helper, call.flops * call.cpu_share, call.cpu_seconds);
    share_.record(Share::Side::worker, call.flops * (1 - call.cpu_share), call.gpu_seconds);
  }

 private:
  enum Way { gpu, cpu, both };

  /// By which both together must win, because their time varies more.
  static constexpr double margin = 1.05;

  /// The first share is too thin to show the CPU's speed on a product that takes it little time.
  bool cpu_may_win() const {
    if (tries(cpu) > 0) return rate(cpu) > 0.3 * rate(gpu);
    return share_.of_helper() > 0.1 || flops_ / rate(gpu) < 0.02;
  }

  int tries(Way way) const { return records_[way].tries; }
  double rate(Way way) const { return records_[way].rate; }

  struct Record {
    int tries = 0;
    double rate = 0;  // the best, since other work only ever slows a call
  };

  std::array<Record, 3> records_;
  Share share_;
  double flops_ = 0;
};

}  // namespace kokkr::detail
