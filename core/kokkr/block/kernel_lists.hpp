// Lets kernels read the host's lists: a CPU in place, and a GPU from copies.
#pragma once

#include <any>

#include <kokkr/base/kokkos.hpp>

namespace kokkr::detail {

template <class Space>
class KernelLists {
 public:
  /// The copies' labels start with `prefix`.
  KernelLists(const Space& space, std::string prefix) : space_(space), prefix_(std::move(prefix)) {}

  /// Valid while both this and the list live.
  template <class T>
  const T* operator()(const std::string& name, const std::vector<T>& list) {
    if constexpr (on_host<Space>) {
      return list.data();
    } else {
      const auto copy = array_from(space_, prefix_ + name, list);
      copies_.emplace_back(copy);
      return copy.data();
    }
  }

 private:
  const Space& space_;
  std::string prefix_;
  std::vector<std::any> copies_;
};

}  // namespace kokkr::detail
