#include <kokkr/block/tile/large_product.hpp>
#include <kokkr/block/tile/small_product.hpp>

#ifndef __CUDA_ARCH__
namespace kokkr::detail {

template <class Real>
void BlockProduct<Real>::compute(const Job<Real>& job, const Task& task) {
  const HostLayout<Real> layout{job.rows, job.columns};
  const Pair* pairs = job.pairs + task.first_pair;
  const int count = job.pair_count(task);
  const int square = job.rows == job.columns ? job.rows : 0;
  if (square == 4) {
    SmallProduct<Real, 4>{layout, job.factors, pairs, count}.strips(planes);
  } else if (square == 9) {
    SmallProduct<Real, 9>{layout, job.factors, pairs, count}.strips(planes);
  } else if (square == 16) {
    LargeProduct<Real, 16>{layout}(planes, job.factors, pairs, count);
  } else if (job.rows < 16 || job.columns < 8) {
    SmallProduct<Real, 0>{layout, job.factors, pairs, count}.strips(planes);
  } else {
    LargeProduct<Real, 0>{layout}(planes, job.factors, pairs, count);
  }
}

template struct BlockProduct<double>;
template struct BlockProduct<float>;

}  // namespace kokkr::detail
#endif
