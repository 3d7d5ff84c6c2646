// FNV-1a, which every build computes alike.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace kokkr::detail {

class Hash {
 public:
  Hash& add(std::string_view text) {
    for (const char c : text) mix(static_cast<unsigned char>(c));
    return *this;
  }

  /// Eight bytes at a time. The shift lets their high bits reach the low ones.
  Hash& add(const std::vector<std::uint64_t>& words) {
    for (const std::uint64_t word : words) {
      mix(word);
      bits_ ^= bits_ >> 29;
    }
    return *this;
  }

  std::uint64_t bits() const { return bits_; }

  /// Whole, and exact as a double.
  double number() const { return static_cast<double>(bits_ >> 11); }

 private:
  void mix(std::uint64_t value) { bits_ = (bits_ ^ value) * 0x100000001b3; }

  std::uint64_t bits_ = 0xcbf29ce484222325;
};

}  // namespace kokkr::detail
