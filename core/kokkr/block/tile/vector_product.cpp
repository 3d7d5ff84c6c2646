#include <kokkr/block/tile/large_product.hpp>
#include <kokkr/block/tile/small_product.hpp>

#ifndef __CUDA_ARCH__
namespace kokkr::detail {

template <class Real>
void BlockProduct<Real>::compute(const TileInput<Real>& input, const Task& task,
                                 const Upcoming<Real>& upcoming) {
  const HostLayout<Real> layout{input.rows, input.columns};
  const Pair* pairs = input.pairs + task.first_pair;
  const int count = input.pair_count(task);
  const int square = input.square_size();
  if (square == 4) {
    SmallProduct<Real, 4>{layout, input.factors, pairs, count}.strips(planes);
  } else if (square == 9) {
    SmallProduct<Real, 9>{layout, input.factors, pairs, count}.strips(planes);
  } else if (square == 16) {
    LargeProduct<Real, 16>{layout}(planes, input.factors, pairs, count, upcoming, task.block);
  } else if (input.rows < 16 || input.columns < 8) {
    SmallProduct<Real, 0>{layout, input.factors, pairs, count}.strips(planes);
  } else {
    LargeProduct<Real, 0>{layout}(planes, input.factors, pairs, count, upcoming, task.block);
  }
}

template struct BlockProduct<double>;
template struct BlockProduct<float>;

}  // namespace kokkr::detail
#endif
