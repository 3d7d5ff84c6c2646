// Brings values from the host's threads to a GPU, a part at a time, through one pinned buffer.
#pragma once

#include <kokkr/base/kokkos.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/parallel/placement.hpp>

namespace kokkr::detail {

/// Host memory that a GPU copies to and from at full speed.
template <class Space>
class PinnedBuffer {
 public:
  /// Room for so many, in place of the earlier ones. It grows to what is asked, and up to
  /// `staged_bytes` ahead of that.
  template <class T>
  T* take(std::size_t values) {
    const std::size_t bytes = values * sizeof(T);
    if (bytes_.size() < bytes)
      bytes_ = Bytes(Kokkos::view_alloc(Kokkos::WithoutInitializing, "kokkr::pinned"),
                     std::clamp(staged_bytes, bytes, 2 * bytes));
    return reinterpret_cast<T*>(bytes_.data());
  }

 private:
  using Bytes = Kokkos::View<char*, PinnedFor<Space>>;

  Bytes bytes_;
};

template <class Space>
class Courier {
 public:
  /// Ranks that share the GPU take `turns`, which may be null.
  Courier(const Space& space, GpuTurns* turns) : space_(space), turns_(turns) {}

  /// Room for the next part.
  template <class T>
  T* buffer(std::size_t values) {
    return pinned_.template take<T>(values);
  }

  /// Waits until it has arrived.
  template <class T>
  void deliver(const Array<T, Space>& to) {
    const HeldTurn turn(turns_ != nullptr ? &turns_->transfers : nullptr);
    upload(space_, buffer<T>(to.size()), to);
  }

 private:
  const Space& space_;
  GpuTurns* turns_;
  PinnedBuffer<Space> pinned_;
};

}  // namespace kokkr::detail
