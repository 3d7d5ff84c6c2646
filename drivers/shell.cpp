#include "shell.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <initializer_list>

#include <unistd.h>

#include <kokkr/text/hidden_file.hpp>

namespace kokkr::driver {
namespace {

std::atomic<bool> signalled = false;
static_assert(decltype(signalled)::is_always_lock_free);

}  // namespace

void Shell::print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void Shell::tell(const std::string& text) { std::fputs(text.c_str(), stderr); }

bool Shell::is_terminal() const { return isatty(STDERR_FILENO) != 0; }

bool Shell::wants_stop() const { return signalled; }

void Shell::allow_stops() {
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

}  // namespace kokkr::driver
