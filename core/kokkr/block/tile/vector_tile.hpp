// The tile for CPUs: one thread computes a block, and a vector register holds rows of one column.
#pragma once

#include <kokkr/block/tile/vector_product.hpp>

namespace kokkr::detail {

template <class Real, class Space>
struct VectorTile {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>;
  using Worker = typename Policy::member_type;

  /// Threads start on equal shares and then steal, since finished sources leave gaps.
  static Policy policy(const Space& space, const TileInput<Real>& input) {
    return Policy(space, 0, input.task_count,
                  Kokkos::ChunkSize(input.rows * input.columns < 64 ? 128 : 8));
  }

  template <class Step>
  KOKKOS_FUNCTION static void run([[maybe_unused]] Worker index,
                                  [[maybe_unused]] const TileInput<Real>& input,
                                  [[maybe_unused]] const Step& step) {
#ifndef __CUDA_ARCH__  // nvcc refuses vector types in its device pass, even where they never run
    const Task& task = input.tasks[index];
    if (input.skips(task)) return;
    BlockProduct<Real> product;
    if constexpr (Step::multiplies) product.compute(input, task, step.upcoming());
    if (input.rows <= narrow_rows) {
      update_block<NarrowRows<Real>>(input, task, step, product.planes);
    } else {
      update_block<WideRows<Real>>(input, task, step, product.planes);
    }
#endif
  }

  template <class Rows, class Step>
  static void update_block(const TileInput<Real>& input, const Task& task, const Step& step,
                           const Real* product) {
    constexpr int lanes = sizeof(typename Rows::Pack) / sizeof(Real);
    const HostLayout<Real> layout{input.rows, input.columns};
    for (int column = 0; column < layout.columns; ++column) {
      if (!step.active(task.source * layout.columns + column)) continue;
      const auto update = step.on_column(task, task.source * layout.columns + column);
      Sums<typename Rows::Pack, Step::sums> sums;
      for (int row = 0; row < layout.rows; row += lanes) {
        const Place<Real, Rows> here{
            {}, task.block, row, layout.vector_offset(row, column), layout.vector_plane()};
        update_place<Step>(input, update, here, here.load(product, Step::multiplies ? 0 : -1),
                           sums);
      }
      for (int sum = 0; sum < Step::sums; ++sum)
        input.partial(task, column, Step::sums, sum) = total(sums.value[sum]);
    }
  }

  /// Of a register's lanes, by halves.
  template <class Pack>
  [[gnu::always_inline]] static Real total(const Pack& pack) {
    if constexpr (sizeof pack == 2 * sizeof(Real)) {
      return pack[0] + pack[1];
    } else {
      using Half __attribute__((vector_size(sizeof pack / 2))) = Real;
      Half halves[2];
      std::memcpy(halves, &pack, sizeof pack);
      return total(halves[0] + halves[1]);
    }
  }
};

}  // namespace kokkr::detail
