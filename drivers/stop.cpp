#include "stop.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace kokkr::driver {
namespace {

std::atomic<bool> signalled = false;
static_assert(decltype(signalled)::is_always_lock_free);

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGTERM, SIGUSR1})
    std::signal(number, [](int /*number*/) { signalled = true; });
}

bool stop_signalled() { return signalled; }

}  // namespace kokkr::driver
