// Threads that work beside their maker, and end together at the first error.
#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/parallel/host_threads.hpp>

namespace kokkr::detail {

class Crew {
 public:
  using Task = std::function<void()>;

  /// Runs the first task on this thread, and each other on a new one. Passes on the first error.
  void run(const std::vector<Task>& tasks) {
    std::vector<std::future<void>> others;
    guarded([&] {
      for (std::size_t k = 1; k < tasks.size(); ++k)
        others.push_back(std::async(std::launch::async, [&, k] { guarded(tasks[k]); }));
      tasks[0]();
    });
    others.clear();
    if (error_) std::rethrow_exception(error_);
  }

  /// The other tasks should then give up, by any exception.
  bool failed() const { return failed_; }

 private:
  void guarded(const Task& task) {
    try {
      task();
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

/// Tasks that their owner need not wait for. They run in their order, and none after one that has
/// failed. Its end waits for all.
class Errands : NoCopy {
 public:
  /// Each gets a new thread, which calls `adopt` first. Without that, they are done at once.
  explicit Errands(Crew::Task adopt) : adopt_(std::move(adopt)) {}

  ~Errands() {
    for (const std::shared_future<void>& errand : pending_) errand.wait();
  }

  /// Waits if too many are pending, and may pass on the error of an earlier one.
  template <class Task>
  void start(Task task) {
    constexpr std::size_t most_pending = 4;
    if (!adopt_) return task();
    finish(most_pending - 1);
    const auto run = [this](Task own, std::shared_future<void>&& earlier) {
      adopt_();
      if (earlier.valid()) std::exchange(earlier, {}).get();
      own();  // what it holds is freed on this thread too
    };
    pending_.push_back(std::async(std::launch::async, run, std::move(task),
                                  pending_.empty() ? std::shared_future<void>() : pending_.back()));
  }

  /// All but the last few. Passes on the first error.
  void finish(std::size_t few = 0) {
    for (; pending_.size() > few; pending_.pop_front()) pending_.front().get();
  }

 private:
  Crew::Task adopt_;
  std::deque<std::shared_future<void>> pending_;
};

/// Passes things from one thread to another, and holds one at most. Both call `check` while they
/// wait, and are freed by its exception.
template <class T>
class Handover {
 public:
  explicit Handover(Crew::Task check) : check_(std::move(check)) {}

  void put(T thing) {
    wait([&] { return !full_; });
    thing_.emplace(std::move(thing));
    full_ = true;
  }

  /// Nothing more will be put.
  void close() { closed_ = true; }

  std::optional<T> take() {
    awaited_ = true;
    std::optional<T> thing = take_when([] { return true; });
    awaited_ = false;
    return thing;
  }

  /// For a second taker, who gets only what the first is not waiting for.
  std::optional<T> take_surplus() {
    return take_when([this] { return !awaited_; });
  }

  bool full() const { return full_; }

  /// Whether the taker has nothing to do.
  bool idle() const { return !full_ && awaited_; }

 private:
  template <class Condition>
  std::optional<T> take_when(const Condition& may) {
    std::optional<T> thing;
    wait([&] {
      const std::lock_guard lock(taking_);
      const bool is_last = closed_;
      if (!full_ || !may()) return is_last && !full_;
      thing.emplace(*std::exchange(thing_, std::nullopt));
      full_ = false;
      return true;
    });
    return thing;
  }

  template <class Condition>
  void wait(const Condition& condition) const {
    wait_until([&] {
      check_();
      return condition();
    });
  }

  Crew::Task check_;
  std::mutex taking_;
  std::optional<T> thing_;
  std::atomic<bool> full_ = false, closed_ = false, awaited_ = false;
};

}  // namespace kokkr::detail
