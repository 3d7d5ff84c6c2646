// cuFFT, on the stream of Kokkos' default instance.
#include <cufft.h>

#include <kokkr/base/kokkos.hpp>
#include <kokkr/fft/fft.hpp>

namespace kokkr::detail {
namespace {

void check_cufft(cufftResult result) {
  if (result == CUFFT_ALLOC_FAILED) throw ResourceError("the GPU has no memory left for cuFFT");
  if (result != CUFFT_SUCCESS)
    throw ResourceError("cuFFT fails with error " + std::to_string(result));
}

Fft plan_many(std::vector<long long> counts, long long stride, long long distance, int many) {
  if (counts.empty()) return [](double* /*values*/, Towards /*towards*/) {};
  cufftHandle created = 0;
  check_cufft(cufftCreate(&created));
  const std::shared_ptr<cufftHandle> plan(new cufftHandle(created), [](const cufftHandle* old) {
    cufftDestroy(*old);
    delete old;
  });
  std::size_t work = 0;
  check_cufft(cufftMakePlanMany64(*plan, static_cast<int>(counts.size()), counts.data(),
                                  counts.data(), stride, distance, counts.data(), stride, distance,
                                  CUFFT_Z2Z, many, &work));
  check_cufft(cufftSetStream(*plan, Kokkos::Cuda().cuda_stream()));
  return [plan](double* values, Towards towards) {
    auto* complex = reinterpret_cast<cufftDoubleComplex*>(values);
    check_cufft(cufftExecZ2Z(*plan, complex, complex,
                             towards == Towards::waves ? CUFFT_FORWARD : CUFFT_INVERSE));
  };
}

std::vector<long long> longer_than_one(const Index3& counts) {
  std::vector<long long> kept(counts.begin(), counts.end());
  kept.erase(std::remove(kept.begin(), kept.end(), 1), kept.end());
  return kept;
}

}  // namespace

Fft plan_fft(const FftShape& shape) {
  return plan_many(longer_than_one(shape.counts), 1, Box{shape.counts}.size(), shape.batch);
}

Fft plan_column_fft(int length, int columns) {
  return plan_many(longer_than_one({length, 1, 1}), columns, 1, columns);
}

std::string_view fft_library() { return "cuFFT"; }

}  // namespace kokkr::detail
