#include "stop.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

#include <kokkr/text/hidden_file.hpp>

namespace kokkr::driver {
namespace {

std::atomic<bool> signalled = false;
static_assert(decltype(signalled)::is_always_lock_free);

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGTERM, SIGUSR1})
    std::signal(number, [](int /*number*/) { signalled = true; });
}

void clear_up_on_signals() {
  const auto clear_up = [](int number) {
    io::remove_hidden_files();
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    if (std::signal(number, clear_up) == SIG_IGN) std::signal(number, SIG_IGN);  // as under nohup
  }
}

bool stop_signalled() { return signalled; }

}  // namespace kokkr::driver
