// The tile for CPUs: one thread computes a block, and a vector register holds rows of one column.
#pragma once

#include <kokkr/block/tile/job.hpp>
#include <kokkr/block/tile/layout.hpp>
#include <kokkr/block/tile/vector_product.hpp>

namespace kokkr::detail {

template <class Real, class Space>
struct VectorTile {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>;
  using Worker = typename Policy::member_type;

  /// Threads start on equal shares and then steal, since finished sources leave gaps.
  static Policy policy(const Space& space, const Job<Real>& job) {
    return Policy(space, 0, job.task_count,
                  Kokkos::ChunkSize(job.rows * job.columns < 64 ? 128 : 8));
  }

  template <class Step>
  KOKKOS_FUNCTION static void run([[maybe_unused]] Worker index,
                                  [[maybe_unused]] const Job<Real>& job,
                                  [[maybe_unused]] const Step& step) {
#ifndef __CUDA_ARCH__  // nvcc refuses vector types in its device pass, even where they never run
    using Layout = HostLayout<Real>;
    using Pack = typename VectorRegister<Real>::type;
    using Here = Place<Real, Pack>;

    const Task& task = job.tasks[index];
    if (job.skips(task)) return;
    const Layout layout{job.rows, job.columns};
    const int plane = layout.vector_plane();

    BlockProduct<Real> product;
    if constexpr (Step::multiplies) product.compute(job, task);

    for (int column = 0; column < layout.columns; ++column) {
      if (!step.active(task.source * layout.columns + column)) continue;
      const auto update = step.on_column(task, task.source * layout.columns + column);
      Sums<Pack, Step::sums> sums;
      for (int row = 0; row < layout.rows; row += Layout::lanes) {
        const Here here{task.block, row, layout.vector_offset(row, column), plane};
        if constexpr (Step::multiplies) {
          const Real* planes = product.planes + here.offset;
          const auto computed = from_three_products(Here::read(planes), Here::read(planes + plane),
                                                    Here::read(planes + 2 * plane));
          update(here, here.product(job.factors, computed), sums);
        } else {
          update(here, sums);
        }
      }
      for (int sum = 0; sum < Step::sums; ++sum) {
        double total = 0;
        for (int lane = 0; lane < Layout::lanes; ++lane) total += sums.value[sum][lane];
        job.partial(task, column, Step::sums, sum) = total;
      }
    }
#endif
  }
};

}  // namespace kokkr::detail
