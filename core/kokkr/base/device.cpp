// The one file of the library that calls the CUDA runtime.
#include <kokkr/base/device.hpp>
#include <kokkr/base/error.hpp>
#include <kokkr/base/kokkos.hpp>
#include <kokkr/base/memory.hpp>

namespace kokkr::detail {

template <>
double free_bytes(const Kokkos::DefaultHostExecutionSpace& /*space*/) {
  return free_host_bytes();
}

template <>
std::string device_name(const Kokkos::DefaultHostExecutionSpace& /*space*/) {
  return {};
}

#ifdef KOKKOS_ENABLE_CUDA
template <>
double free_bytes(const Kokkos::Cuda& /*space*/) {
  std::size_t free = 0;
  std::size_t total = 0;
  if (const cudaError_t error = cudaMemGetInfo(&free, &total); error != cudaSuccess) {
    throw ResourceError(std::string("cannot query the GPU's memory: ") + cudaGetErrorString(error));
  }
  return static_cast<double>(free);
}

template <>
std::string device_name(const Kokkos::Cuda& space) {
  return space.cuda_device_prop().name;
}
#endif

}  // namespace kokkr::detail
