
#include <kokkr/base/device.hpp>
#include <kokkr/block/shape.hpp>
#include <kokkr/block/storage.hpp>
#include <kokkr/block/tile/layout.hpp>

namespace kokkr::detail {
namespace {

/// Asking for the free memory costs more than a small allocation does.
constexpr double unchecked_bytes = 1 << 24;

/// Transfers pass through a buffer of this many blocks at most, not through a second copy of all.
constexpr int staged_blocks = 1 << 12;

template <class Real, class Space>
int plane_size(Operand operand, int rows, int columns) {
  const LayoutFor<Real, Space> layout{rows, columns};
  return operand == Operand::matrix ? layout.matrix_plane() : layout.vector_plane();
}

/// Converts between interleaved row-major blocks and the stored planes.
template <class Real, class Space>
struct Convert {
  BlockElements<Real, Space> stored;
  Array<Real, Space> staged;
  int first_block, rows, columns;
  bool storing;
  const int* chosen = nullptr;  // the blocks, if not all

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const int i = static_cast<int>(index);
    const int place = first_block + i / (rows * columns);
    const int block = chosen != nullptr ? chosen[place] : place;
    const int row = i / columns % rows;
    if (storing) {
      stored.set(block, row, i % columns, {staged(2 * i), staged(2 * i + 1)});
    } else {
      const auto value = stored.get(block, row, i % columns);
      staged(2 * i) = value.real();
      staged(2 * i + 1) = value.imag();
    }
  }
};

/// Calls `transfer(staged, first_block)` for each run of blocks that fits the buffer.
template <class Real, class Space, class Transfer>
void in_stages(const Space& space, int blocks, int block_elements, const Transfer& transfer) {
  const auto reals = [&](int n) { return std::size_t{2} * n * block_elements; };
  const auto buffer =
      uninitialized<Real>(space, "kokkr::staging", reals(std::min(blocks, staged_blocks)));
  for (int first = 0, size = 0; first < blocks; first += size) {
    size = std::min(blocks - first, staged_blocks);
    transfer(Array<Real, Space>(buffer, std::pair(std::size_t{0}, reals(size))), first);
  }
  fence(space);
}

template <class Real>
struct Zero {
  Real* values;
  KOKKOS_FUNCTION void operator()(std::ptrdiff_t i) const { values[i] = 0; }
};

}  // namespace

template <class Real, class Space>
BlockStorage<Real, Space>::BlockStorage(const Space& space, const std::string& label,
                                        Operand operand, int blocks, int rows, int columns,
                                        Initial initial)
    : blocks_(blocks), rows_(rows), columns_(columns) {
  const double bytes = blocks * block_bytes(operand, rows, columns);
  if (bytes > unchecked_bytes && Recycler::in_use() == nullptr)
    require_memory(bytes, free_bytes(space), label);

  const int plane = plane_size<Real, Space>(operand, rows, columns);
  const std::size_t reals = std::size_t{2} * blocks * plane;
  values_ = {uninitialized<Real>(space, label, reals + overhang), std::pair(std::size_t{0}, reals)};
  elements_ = {values_,
               array_from(space, "kokkr::element_offsets", offsets(operand, rows, columns)),
               columns, plane};
  if (initial == Initial::zero || plane > rows * columns) set_zero(space);
  fence(space);
}

template <class Real, class Space>
std::vector<int> BlockStorage<Real, Space>::offsets(Operand operand, int rows, int columns) {
  const LayoutFor<Real, Space> layout{rows, columns};
  std::vector<int> offsets;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      offsets.push_back(operand == Operand::matrix ? layout.matrix_offset(row, column)
                                                   : layout.vector_offset(row, column));
    }
  }
  return offsets;
}

template <class Real, class Space>
double BlockStorage<Real, Space>::block_bytes(Operand operand, int rows, int columns) {
  return 2.0 * sizeof(Real) * plane_size<Real, Space>(operand, rows, columns);
}

template <class Real, class Space>
void BlockStorage<Real, Space>::set_zero(const Space& space) const {
  // Up to version 4.5, Kokkos forms the stride of a CUDA range in 32 bits.
  constexpr std::size_t longest_range = std::size_t{1} << 30;
  for (std::size_t first = 0; first < values_.size(); first += longest_range) {
    Kokkos::parallel_for("kokkr::set_zero",
                         Range<Space>(space, 0, std::min(longest_range, values_.size() - first)),
                         Zero<Real>{values_.data() + first});
  }
}

template <class Real, class Space>
void BlockStorage<Real, Space>::assign(const Space& space,
                                       const std::vector<std::complex<Real>>& values) const {
  const std::size_t size = static_cast<std::size_t>(rows_) * columns_;
  require_value_count(blocks_ * size, values.size());
  in_stages<Real>(space, blocks_, rows_ * columns_, [&](const auto& staged, int first) {
    upload(space, reinterpret_cast<const Real*>(&values[first * size]), staged);
    Kokkos::parallel_for("kokkr::store_blocks", Range<Space>(space, 0, staged.size() / 2),
                         Convert<Real, Space>{elements_, staged, first, rows_, columns_, true});
  });
}

template <class Real, class Space>
std::vector<std::complex<Real>> BlockStorage<Real, Space>::to_host(const Space& space) const {
  return to_host(space, first_numbers(blocks_));
}

template <class Real, class Space>
std::vector<std::complex<Real>> BlockStorage<Real, Space>::to_host(
    const Space& space, const std::vector<int>& blocks) const {
  std::vector<std::complex<Real>> values(blocks.size() * rows_ * columns_);
  to_host(space, blocks, values.data());
  return values;
}

template <class Real, class Space>
void BlockStorage<Real, Space>::to_host(const Space& space, const std::vector<int>& blocks,
                                        std::complex<Real>* values) const {
  const std::size_t size = static_cast<std::size_t>(rows_) * columns_;
  const Array<int, Space> chosen = array_from(space, "kokkr::chosen_blocks", blocks);
  in_stages<Real>(
      space, static_cast<int>(blocks.size()), rows_ * columns_, [&](const auto& staged, int first) {
        Kokkos::parallel_for(
            "kokkr::load_blocks", Range<Space>(space, 0, staged.size() / 2),
            Convert<Real, Space>{elements_, staged, first, rows_, columns_, false, chosen.data()});
        download(space, staged, reinterpret_cast<Real*>(&values[first * size]));
      });
}

KOKKR_FOR_EACH_TYPE(KOKKR_INSTANCE, class BlockStorage)

}  // namespace kokkr::detail
