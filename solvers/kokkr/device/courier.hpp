// Brings values from the host's threads to a GPU, a part at a time, through one pinned buffer.
#pragma once

#include <kokkr/base/kokkos.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/parallel/placement.hpp>

namespace kokkr::detail {

template <class Space>
class Courier {
 public:
  /// Ranks that share the GPU take `turns`, which may be null.
  Courier(const Space& space, GpuTurns* turns) : space_(space), turns_(turns) {}

  /// Room for the next part. It grows to what is asked, and up to `staged_bytes` ahead of that.
  template <class T>
  T* buffer(std::size_t values) {
    const std::size_t bytes = values * sizeof(T);
    if (pinned_.size() < bytes)
      pinned_ = Pinned(Kokkos::view_alloc(Kokkos::WithoutInitializing, "kokkr::pinned"),
                       std::clamp(staged_bytes, bytes, 2 * bytes));
    return reinterpret_cast<T*>(pinned_.data());
  }

  /// Waits until it has arrived.
  template <class T>
  void deliver(const Array<T, Space>& to) const {
    const HeldTurn turn(turns_ != nullptr ? &turns_->transfers : nullptr);
    upload(space_, reinterpret_cast<const T*>(pinned_.data()), to);
  }

 private:
  using Pinned = Kokkos::View<char*, PinnedFor<Space>>;

  const Space& space_;
  GpuTurns* turns_;
  Pinned pinned_;
};

}  // namespace kokkr::detail
