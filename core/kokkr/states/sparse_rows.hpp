// A sparse complex matrix that acts on the points of a batch.
#pragma once

#include <vector>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

struct SparseRows {
  struct Entry {
    int point;
    double re, im;  // for real states, the first alone counts
  };

  int rows() const { return count(targets); }

  /// The entries that follow are those of this point of the result.
  void begin_row(int target) {
    targets.push_back(target);
    start.push_back(count(entries));
  }
  void add(int point, Scalar value) {
    entries.push_back({point, value.real(), value.imag()});
    ++start.back();
  }

  std::vector<int> targets, start{0};
  std::vector<Entry> entries;
};

}  // namespace kokkr::detail
