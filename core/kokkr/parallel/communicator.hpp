// The processes of a run. This class alone is one process; mpi.cpp makes it many.
//
// No rank is ever left waiting for one that has failed. Every collective function first lets the
// ranks agree that all is well, and a rank that fails inside `together` joins that agreement with
// its error, which all then throw.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

/// Messages between ranks that travel while they compute, and an alarm by which one stops all.
/// This class alone is the mailbox of one process, which has nobody to write to. Any thread may use
/// a mailbox, one at a time.
class Mailbox : NoCopy {
 public:
  using Message = std::vector<Scalar>;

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

/// Values for each rank, or from each.
template <class T>
using Parcels = std::vector<std::vector<T>>;

enum class Reduction { sum, least, greatest };

class Communicator : NoCopy {
 public:
  virtual ~Communicator() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  /// Among the ranks that share this one's memory.
  int node_rank() const { return node_rank_; }
  int node_size() const { return node_size_; }

  // The rest is collective.

  /// If `work` throws on any rank, it ends on all with the error of the lowest such rank.
  void together(const std::function<void()>& work);

  template <class T>
  Parcels<T> all_to_all(Parcels<T> outgoing);

  /// For small parcels.
  template <class T>
  Parcels<T> all_gather(const std::vector<T>& values) {
    return all_to_all(Parcels<T>(size_, values));
  }
  std::vector<std::string> all_gather(const std::string& text);

  /// The root's.
  std::string broadcast(const std::string& text);

  /// Element by element.
  std::vector<double> reduce(std::vector<double> values, Reduction reduction);
  double reduce(double value, Reduction reduction) {
    return reduce(std::vector{value}, reduction)[0];
  }

  bool any(bool holds) { return reduce(holds ? 1 : 0, Reduction::greatest) > 0; }
  bool all(bool holds) { return !any(!holds); }

  /// The ranks that name the same `pool`, in their order. A failure among them must still be told
  /// to the others, so their work belongs in the `together` of both.
  virtual std::unique_ptr<Communicator> split(int /*pool*/) {
    return std::make_unique<Communicator>();
  }

  struct Transfer {
    int rank;
    double* values;
    std::size_t size;
  };

  /// Messages between neighbours, one swap at a time. For speed these two skip the agreement, so
  /// nothing may fail between the last collective call and them.
  virtual void start_swap(const std::vector<Transfer>& /*sends*/,
                          const std::vector<Transfer>& /*receives*/) {}
  virtual void finish_swap() {}

  /// False if this MPI says that it cannot send from a GPU's memory.
  virtual bool may_reach_gpus() const { return true; }

  /// While it is open, no other collective function may be called.
  virtual std::unique_ptr<Mailbox> open_mailbox() { return std::make_unique<Mailbox>(); }

  /// Zeroed, the same for all ranks of the node, and valid as long as this communicator.
  virtual void* node_memory(std::size_t bytes);

 protected:
  struct Failure {
    bool bad_input;
    std::string message;
  };
  struct Bytes {
    char* data;
    std::size_t size;
  };

  /// Throws unless all ranks are well.
  void check(const std::optional<Failure>& own = {});

  virtual std::optional<Failure> first_failure(const std::optional<Failure>& own) { return own; }
  virtual std::vector<std::size_t> swap_sizes(std::vector<std::size_t> sizes) { return sizes; }
  virtual void swap_bytes(const std::vector<Bytes>& /*out*/, const std::vector<Bytes>& /*in*/) {}
  virtual void reduce_in_place(std::vector<double>& /*values*/, Reduction /*reduction*/) {}

  void set_place(int rank, int size, int node_rank, int node_size);

 private:
  int rank_ = 0, size_ = 1, node_rank_ = 0, node_size_ = 1;
  int depth_ = 0;        // of calls to together
  bool agreed_ = false;  // on the failure that is unwinding them
  Parcels<char> memory_;
};

/// All processes that mpirun or srun started, or this one alone. Once in a program.
std::unique_ptr<Communicator> start_communicator();

/// The variable by which a launcher says that it has started more than this process.
std::optional<std::string> sign_of_other_ranks();

template <class T>
Parcels<T> Communicator::all_to_all(Parcels<T> outgoing) {
  static_assert(std::is_trivially_copyable_v<T>);
  const auto as_bytes = [](Parcels<T>& parcels) {
    std::vector<Bytes> bytes;
    for (std::vector<T>& parcel : parcels)
      bytes.push_back({reinterpret_cast<char*>(parcel.data()), parcel.size() * sizeof(T)});
    return bytes;
  };
  std::vector<T> own = std::move(outgoing[rank_]);
  outgoing[rank_].clear();
  std::vector<std::size_t> sizes;
  for (const std::vector<T>& parcel : outgoing) sizes.push_back(parcel.size());
  check();
  Parcels<T> incoming;
  for (const std::size_t size : swap_sizes(sizes)) incoming.emplace_back(size);
  check();
  swap_bytes(as_bytes(outgoing), as_bytes(incoming));
  incoming[rank_] = std::move(own);
  return incoming;
}

}  // namespace kokkr::detail
