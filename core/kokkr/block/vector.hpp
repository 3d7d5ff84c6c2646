// The truncated block vectors X and B.
#pragma once

#include <memory>

#include <kokkr/block/shape.hpp>
#include <kokkr/block/storage.hpp>

namespace kokkr {

/// Columns of complex blocks, zero at first. A block column is a *source*, and the rows on which
/// it has blocks are its *zone*. Like a View, a copy shares the values.
template <class Real = double, class Space = Kokkos::DefaultExecutionSpace>
class BlockVector {
 public:
  BlockVector(const Space& space, BlockPattern pattern, int block_rows, int block_columns)
      : BlockVector(space, std::move(pattern), block_rows, block_columns, detail::Initial::zero) {}

  const BlockPattern& pattern() const { return shape_->pattern; }
  int block_rows() const { return shape_->block_rows; }
  int block_columns() const { return shape_->block_columns; }

  /// Both use host values in the order [block][row][column].
  void assign(const Space& space, const std::vector<std::complex<Real>>& values) {
    storage_.assign(space, values);
  }
  std::vector<std::complex<Real>> to_host(const Space& space) const {
    return storage_.to_host(space);
  }

  /// For kernels, such as those of a matrix-free operator.
  BlockElements<Real, Space> elements() const { return storage_.elements(); }

 private:
  friend detail::Access;

  BlockVector(const Space& space, BlockPattern pattern, int block_rows, int block_columns,
              detail::Initial initial)
      : shape_(
            std::make_shared<detail::VectorShape>(std::move(pattern), block_rows, block_columns)),
        storage_(space, "kokkr::vector", detail::Operand::vector, shape_->pattern.blocks(),
                 block_rows, block_columns, initial) {}

  std::shared_ptr<const detail::VectorShape> shape_;
  detail::BlockStorage<Real, Space> storage_;
};

}  // namespace kokkr
