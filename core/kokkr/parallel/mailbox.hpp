// Messages between ranks that travel while they compute, and an alarm by which one stops all.
#pragma once

#include <cstddef>
#include <vector>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

/// This class alone is the mailbox of one process, which has nobody to write to. Any thread may use
/// a mailbox, one at a time.
class Mailbox {
 public:
  using Message = std::vector<Scalar>;

  Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  /// Waits until all ranks have closed theirs, and drops what is still on its way. If an exception
  /// is the cause, it raises the alarm.
  virtual ~Mailbox() = default;

  /// Neither waits. The messages between two ranks keep their order.
  virtual void send(int /*rank*/, Message&& /*message*/) {}
  virtual void expect(int /*rank*/, std::size_t /*values*/) {}

  /// Moves the messages on, and says if all have arrived, both those sent and those expected.
  virtual bool delivered() { return true; }

  /// Once they are delivered: the messages, in the order in which they were expected.
  virtual std::vector<Message> take() { return {}; }

  virtual void raise_alarm() {}

  /// Whether another rank has raised it.
  virtual bool alarmed() { return false; }
};

}  // namespace kokkr::detail
