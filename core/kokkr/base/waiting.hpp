// Waits for what can only be polled.
#pragma once

#include <chrono>
#include <thread>

namespace kokkr::detail {

/// Spins at first. A long wait leaves the core to the threads and ranks that have work.
template <class Condition>
void wait_until(const Condition& condition) {
  constexpr int spins = 200;
  for (int tries = 0; !condition(); tries += tries < spins ? 1 : 0) {
    if (tries == spins) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

}  // namespace kokkr::detail
