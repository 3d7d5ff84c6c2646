// The values of many complex blocks, each a real plane followed by an imaginary one.
#pragma once

#include <complex>
#include <cstddef>
#include <string>
#include <vector>

#include <kokkr/base/kokkos.hpp>

namespace kokkr {

/// Reads and writes single elements from inside a kernel; capture it by value. The order of the
/// elements within a plane is private, and differs between machines.
template <class Real, class Space>
class BlockElements {
 public:
  BlockElements() = default;
  BlockElements(detail::Array<Real, Space> values, detail::Array<int, Space> offsets, int columns,
                int plane)
      : values_(std::move(values)),
        offsets_(std::move(offsets)),
        columns_(columns),
        plane_(plane) {}

  KOKKOS_FUNCTION Kokkos::complex<Real> get(std::ptrdiff_t block, int row, int column) const {
    const std::ptrdiff_t at = index(block, row, column);
    return {values_(at), values_(at + plane_)};
  }

  KOKKOS_FUNCTION void set(std::ptrdiff_t block, int row, int column,
                           const Kokkos::complex<Real>& value) const {
    const std::ptrdiff_t at = index(block, row, column);
    values_(at) = value.real();
    values_(at + plane_) = value.imag();
  }

 private:
  KOKKOS_FUNCTION std::ptrdiff_t index(std::ptrdiff_t block, int row, int column) const {
    return 2 * block * plane_ + offsets_(row * columns_ + column);
  }

  detail::Array<Real, Space> values_;
  detail::Array<int, Space> offsets_;
  int columns_ = 0;
  int plane_ = 0;
};

namespace detail {

/// The side of the product A X on which blocks stand; tiles want the two stored differently.
enum class Operand { matrix, vector };

/// Blocks that will be written before they are read need not be zeroed.
enum class Initial { zero, any };

/// Planes are padded, and the padding stays zero. Copies share their values.
template <class Real, class Space>
class BlockStorage {
 public:
  BlockStorage(const Space& space, const std::string& label, Operand operand, int blocks, int rows,
               int columns, Initial initial);

  /// Both take the layout [block][row][column].
  void assign(const Space& space, const std::vector<std::complex<Real>>& values) const;
  std::vector<std::complex<Real>> to_host(const Space& space) const;

  /// Just these blocks, in this order.
  std::vector<std::complex<Real>> to_host(const Space& space, const std::vector<int>& blocks) const;
  void to_host(const Space& space, const std::vector<int>& blocks,
               std::complex<Real>* values) const;

  void set_zero(const Space& space) const;

  const BlockElements<Real, Space>& elements() const { return elements_; }
  Real* data() const { return values_.data(); }
  const Array<Real, Space>& values() const { return values_; }

  static double block_bytes(Operand operand, int rows, int columns);

  /// Where each element [row][column] lies within a plane.
  static std::vector<int> offsets(Operand operand, int rows, int columns);

 private:
  Array<Real, Space> values_;
  BlockElements<Real, Space> elements_;
  int blocks_, rows_, columns_;
};

/// The library's way to what the public classes keep to themselves.
struct Access {
  template <class T, class... Arguments>
  static T make(const Arguments&... arguments) {
    return T(arguments...);
  }
  template <class T>
  static const auto& shape(const T& object) {
    return *object.shape_;
  }
  template <class T>
  static const auto& storage(const T& object) {
    return object.storage_;
  }
};

}  // namespace detail
}  // namespace kokkr
