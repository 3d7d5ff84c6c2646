#include "progress.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>

namespace kokkr::driver {
namespace {

std::string duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressDisplay::ProgressDisplay(Caller& caller)
    : caller_(caller), terminal_(caller.is_terminal()), next_second_(terminal_ ? 0.5 : 2) {}

ProgressDisplay::~ProgressDisplay() {
  if (drawn_) caller_.tell("\r\033[K");
}

void ProgressDisplay::show(double done) {
  done_ = std::clamp(done, done_, 1.0);
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (seconds < next_second_ || done_ == 0) return;
  const std::string line = fmt::format("{:3.0f} % after {}, about {} left", std::floor(100 * done_),
                                       duration(seconds), duration(seconds * (1 - done_) / done_));
  if (terminal_) {
    constexpr int width = 30;
    caller_.tell(fmt::format("\r[{:{}}] {}\033[K", std::string(std::lround(width * done_), '#'),
                             width, line));
    drawn_ = true;
  } else {
    caller_.tell(line + "\n");
  }
  next_second_ = seconds + (terminal_ ? 0.2 : std::clamp(seconds / 4, 5.0, 300.0));
}

}  // namespace kokkr::driver
