// Keeps arrays for the next batch. A GPU stops all its streams to free memory, and a CPU has to
// fault new pages in.
#pragma once

#include <any>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

class Recycler {
 public:
  /// While it lives, `uninitialized` on this thread takes from the recycler.
  class Use : NoCopy {
   public:
    explicit Use(Recycler& recycler) : earlier_(std::exchange(in_use(), &recycler)) {}
    ~Use() { in_use() = earlier_; }

   private:
    Recycler* earlier_;
  };

  static Recycler*& in_use();

  /// A new array is larger by this part, so that the next batch is likely to fit.
  static constexpr int spare_divisor = 32;

  /// The start of the first View with this label that nobody holds. `allocate(size)` makes one.
  template <class View, class Allocate>
  View take(const std::string& label, std::size_t size, const Allocate& allocate) {
    View* spare = nullptr;
    for (auto [entry, end] = views_.equal_range(label); entry != end && !spare; ++entry) {
      auto* view = std::any_cast<View>(&entry->second);
      if (view != nullptr && view->use_count() <= 1) spare = view;
    }
    if (spare == nullptr) spare = std::any_cast<View>(&views_.emplace(label, View())->second);
    if (spare->size() < size) {
      *spare = View();
      *spare = allocate(size + size / spare_divisor);
    }
    return View(*spare, std::pair(std::size_t{0}, size));
  }

  /// Frees the arrays that nobody holds, and leaves the others to their holders.
  void forget() { views_.clear(); }

 private:
  std::multimap<std::string, std::any> views_;
};

}  // namespace kokkr::detail
