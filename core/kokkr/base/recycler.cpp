#include <kokkr/base/recycler.hpp>

namespace kokkr::detail {

Recycler*& Recycler::in_use() {
  thread_local Recycler* recycler = nullptr;
  return recycler;
}

}  // namespace kokkr::detail
