// Python as the caller of a command.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

#include <kokkr/base/runtime.hpp>

#include "caller.hpp"

namespace kokkr::python {

/// Kokkos starts once in a process, and must work and end on the thread that started it. That
/// thread holds one of these for as long as it lives.
class Host : detail::NoCopy {
 public:
  Host() = default;
  ~Host() {
    // The child of a fork clears up after threads that it does not have.
    if (std::this_thread::get_id() != thread_) abandoned = kokkos_.release();
  }

  void start(const std::vector<std::string>& options) {
    if (!kokkos_) kokkos_ = std::make_unique<detail::Runtime>(options);
  }

  /// The thread's own.
  static inline thread_local Host* current = nullptr;

 private:
  static inline detail::Runtime* abandoned = nullptr;

  std::thread::id thread_ = std::this_thread::get_id();
  std::unique_ptr<detail::Runtime> kokkos_;
};

class Relay final : public driver::Caller {
 public:
  using Write = std::function<void(const std::string& text, bool is_result)>;

  Relay(Write write, bool is_terminal) : write_(std::move(write)), is_terminal_(is_terminal) {}

  /// From any thread.
  void stop() { wants_stop_ = true; }

  void print(const std::string& text) override { write_(text, true); }
  void tell(const std::string& text) override { write_(text, false); }
  bool is_terminal() const override { return is_terminal_; }
  bool wants_stop() const override { return wants_stop_; }
  void start_kokkos(const std::vector<std::string>& options) override {
    Host::current->start(options);
  }

 private:
  Write write_;
  bool is_terminal_;
  std::atomic<bool> wants_stop_ = false;
};

}  // namespace kokkr::python
