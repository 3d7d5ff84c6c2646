// Whole iterations, through the loop that a solve runs, the host's looks included.
#pragma once

#include <algorithm>

#include <kokkr/krylov/device_engine.hpp>

#include "workload.hpp"

namespace kokkr::bench {

class Iterations {
 public:
  static constexpr int number = on_gpu ? 16 : 4;

  Iterations(const Workload& workload, Method method, detail::Rounding rounding)
      : engine_(Engine::make(
            Space(),
            {Space(), &detail::Access::shape(workload.a), detail::Access::shape(workload.y), {}})),
        method_(method),
        all_(engine_->controls().size(), true) {
    engine_->bind(workload.a, workload.x, workload.y);
    engine_->reserve(rounding);
  }

  void restart() {
    engine_->prepare(false);
    for (detail::Control& control : engine_->controls()) control.limit = number;
    engine_->start(method_, all_, true);
  }

  /// False if a column halted early, so that work was skipped.
  bool run() {
    engine_->iterate(method_, all_, {});
    detail::fence(Space());
    return std::all_of(engine_->controls().begin(), engine_->controls().end(),
                       [](const detail::Control& c) { return c.halt == detail::Halt::limit; });
  }

 private:
  using Engine = detail::DeviceEngine<double, Space>;

  std::unique_ptr<Engine> engine_;
  Method method_;
  detail::Mask all_;
};

}  // namespace kokkr::bench
