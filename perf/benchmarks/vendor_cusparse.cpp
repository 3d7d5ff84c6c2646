// The GPU baseline: cuSPARSE's bsrmm. It cannot truncate, so it gets a dense X on the union of the
// zones.
#define DISABLE_CUSPARSE_DEPRECATED  // the generic interface that replaces bsrmm is not in CUDA 11
#include <memory>
#include <stdexcept>

#include <cusparse.h>

#include "timing.hpp"

namespace kokkr::bench {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

}  // namespace

void vendor_apply(benchmark::State& state, int sources, int block_size) {
  const Space space;
  const FccPattern pattern(sources);
  const int rows = pattern.a.rows();
  const int order = rows * block_size;
  const int columns = sources * block_size;
  const auto random_array = [&](std::size_t size) {
    const auto array = detail::uninitialized<cuDoubleComplex>(space, "kokkr::bench::values", size);
    fill_random(reinterpret_cast<double*>(array.data()), 2 * size);
    return array;
  };
  const auto a = random_array(std::size_t{1} * pattern.a.blocks() * block_size * block_size);
  const auto x = random_array(std::size_t{1} * order * columns);
  const auto y = random_array(x.size());
  const auto row_start =
      detail::array_from(space, "kokkr::bench::row_start", pattern.a.row_start());
  const auto column = detail::array_from(space, "kokkr::bench::column", pattern.a.column());

  cusparseHandle_t handle = nullptr;
  cusparseMatDescr_t description = nullptr;
  check(cusparseCreate(&handle));
  check(cusparseSetStream(handle, space.cuda_stream()));
  check(cusparseCreateMatDescr(&description));
  const cuDoubleComplex one{1, 0};
  const cuDoubleComplex zero{0, 0};
  time_queued(state, [&] {
    check(cusparseZbsrmm(handle, CUSPARSE_DIRECTION_COLUMN, CUSPARSE_OPERATION_NON_TRANSPOSE,
                         CUSPARSE_OPERATION_NON_TRANSPOSE, rows, columns, rows, pattern.a.blocks(),
                         &one, description, a.data(), row_start.data(), column.data(), block_size,
                         x.data(), order, &zero, y.data(), order));
  });
  check(cusparseDestroyMatDescr(description));
  check(cusparseDestroy(handle));
  count_vendor_flops(state, pattern, block_size);
}

}  // namespace kokkr::bench
