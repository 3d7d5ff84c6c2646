// Keeps the rows' G_ref on a GPU. Successive batches share most of them, so each travels once.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include <kokkr/device/courier.hpp>
#include <kokkr/kkr/dyson.hpp>

namespace kokkr::detail {

template <class Space>
class ResidentRows {
 public:
  /// It takes up to so many bytes, or one delivery. Keeps references to the first two.
  ResidentRows(const Space& space, Courier<Space>& courier, double bytes,
               std::size_t delivery_bytes = staged_bytes)
      : space_(space),
        courier_(courier),
        delivery_bytes_(delivery_bytes),
        most_slabs_(
            static_cast<int>(std::clamp(bytes / static_cast<double>(delivery_bytes), 1.0, 1e6))) {}

  /// Brings the lists, and calls `use(is_first, is_last)`. If they do not fit at once, each is
  /// there in one of several calls. How they are cut then depends on them alone.
  template <class Use>
  void bring(const std::vector<SharedValues>& wanted, const ForEach& for_each, const Use& use) {
    forget([](const Slab& slab) {
      return std::none_of(slab.lists.begin(), slab.lists.end(), is_alive);
    });
    std::vector<Part> parts = cut_missing(wanted);
    const auto fits = [&] { return count(slabs_) + count(parts) <= most_slabs_; };
    if (!fits()) keep_only(wanted);
    if (!fits()) {
      keep_only({});
      parts = cut_missing(wanted);
    }
    for (int first = 0, end = 0; first == 0 || first < count(parts); first += most_slabs_) {
      if (first > 0) keep_only({});
      for (; end < std::min(count(parts), first + most_slabs_); ++end) send(parts[end], for_each);
      use(first == 0, end == count(parts));
    }
  }

  /// Null if it is not there.
  ScalarList find(const SharedValues& list) const {
    const auto found = places_.find(list.get());
    return found != places_.end() ? found->second : ScalarList{};
  }

 private:
  using Address = const std::vector<Scalar>*;

  struct Part {
    std::vector<SharedValues> lists;
    std::vector<std::size_t> starts{0};
  };

  /// While the weak pointer lives, no other list gets this address.
  struct Guest {
    Address address;
    std::weak_ptr<const std::vector<Scalar>> list;
  };

  /// One delivery.
  struct Slab {
    Array<DysonBlocks::Value, Space> values;
    std::vector<Guest> lists;
  };

  static bool is_alive(const Guest& guest) { return !guest.list.expired(); }

  template <class Predicate>
  void forget(const Predicate& is_spent) {
    const auto spent = std::partition(slabs_.begin(), slabs_.end(), std::not_fn(is_spent));
    for (auto slab = spent; slab != slabs_.end(); ++slab) {
      for (const Guest& guest : slab->lists) places_.erase(guest.address);
    }
    slabs_.erase(spent, slabs_.end());
  }

  void keep_only(const std::vector<SharedValues>& wanted) {
    std::unordered_set<Address> addresses;
    for (const SharedValues& list : wanted) addresses.insert(list.get());
    const auto is_wanted = [&](const Guest& guest) { return addresses.count(guest.address) > 0; };
    forget([&](const Slab& slab) {
      return std::none_of(slab.lists.begin(), slab.lists.end(), is_wanted);
    });
  }

  std::vector<Part> cut_missing(const std::vector<SharedValues>& wanted) const {
    std::vector<Part> parts;
    std::unordered_set<Address> seen;
    for (const SharedValues& list : wanted) {
      if (places_.count(list.get()) > 0 || !seen.insert(list.get()).second) continue;
      if (parts.empty() ||
          (parts.back().starts.back() + list->size()) * sizeof(Scalar) > delivery_bytes_)
        parts.emplace_back();
      parts.back().lists.push_back(list);
      parts.back().starts.push_back(parts.back().starts.back() + list->size());
    }
    return parts;
  }

  void send(const Part& part, const ForEach& for_each) {
    Slab slab{uninitialized<DysonBlocks::Value>(space_, "kokkr::resident_rows", part.starts.back()),
              {}};
    auto* buffer = courier_.template buffer<Scalar>(slab.values.size());
    for_each(count(part.lists), [&](int k) {
      std::copy(part.lists[k]->begin(), part.lists[k]->end(), buffer + part.starts[k]);
    });
    courier_.deliver(slab.values);
    for (const SharedValues& list : part.lists) slab.lists.push_back({list.get(), list});
    const DysonBlocks::Value* values = slabs_.emplace_back(std::move(slab)).values.data();
    for (int k = 0; k < count(part.lists); ++k)
      places_[part.lists[k].get()] = {&values[part.starts[k]].re};
  }

  const Space& space_;
  Courier<Space>& courier_;
  std::size_t delivery_bytes_;
  int most_slabs_;
  std::vector<Slab> slabs_;
  std::unordered_map<Address, ScalarList> places_;
};

}  // namespace kokkr::detail
