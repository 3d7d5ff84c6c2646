// The block-sparse operator A.
#pragma once

#include <memory>

#include <kokkr/block/shape.hpp>
#include <kokkr/block/storage.hpp>

namespace kokkr {

/// A square matrix of square complex blocks, zero at first. Like a View, a copy shares the values.
template <class Real = double, class Space = Kokkos::DefaultExecutionSpace>
class BlockMatrix {
 public:
  BlockMatrix(const Space& space, BlockPattern pattern, int block_size, BlockSharing sharing = {})
      : BlockMatrix(space, std::move(pattern), block_size, std::move(sharing),
                    detail::Initial::zero) {}

  const BlockPattern& pattern() const { return shape_->pattern; }
  int block_size() const { return shape_->block_size; }
  int members() const { return shape_->sharing.members; }
  int stored_blocks() const { return shape_->stored_blocks; }

  /// Takes host values in the order [member][stored block][row][column].
  void assign(const Space& space, const std::vector<std::complex<Real>>& values) {
    storage_.assign(space, values);
  }

  /// For kernels that fill the matrix. Their block index is member * stored_blocks() + block.
  BlockElements<Real, Space> elements() const { return storage_.elements(); }

 private:
  friend detail::Access;

  BlockMatrix(const Space& space, BlockPattern pattern, int block_size, BlockSharing sharing,
              detail::Initial initial)
      : shape_(std::make_shared<detail::MatrixShape>(std::move(pattern), block_size,
                                                     std::move(sharing))),
        storage_(space, "kokkr::matrix", detail::Operand::matrix, members() * stored_blocks(),
                 block_size, block_size, initial) {}

  std::shared_ptr<const detail::MatrixShape> shape_;
  detail::BlockStorage<Real, Space> storage_;
};

}  // namespace kokkr
