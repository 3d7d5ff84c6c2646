// The one file of the library that calls the CUDA runtime.
#include <kokkr/base/device.hpp>
#include <kokkr/base/error.hpp>
#include <kokkr/base/kokkos.hpp>
#include <kokkr/base/memory.hpp>

namespace kokkr::detail {

using Host = Kokkos::DefaultHostExecutionSpace;

template <>
double free_bytes(const Host& /*space*/) {
  return free_host_bytes();
}

template <>
std::string device_name(const Host& /*space*/) {
  return {};
}

template <>
std::shared_ptr<Host> new_stream(const Host& space) {
  return std::make_shared<Host>(space);
}

template <>
void use_on_this_thread(const Host& /*space*/) {}

int own_cores() {
#ifdef _OPENMP
  return omp_get_num_procs();
#else
  return 1;
#endif
}

#ifdef KOKKOS_ENABLE_CUDA
namespace {

void check_cuda(cudaError_t error, const std::string& what) {
  if (error != cudaSuccess) throw ResourceError(what + ": " + cudaGetErrorString(error));
}

/// What is free, and all.
std::pair<double, double> gpu_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "cannot query the GPU's memory");
  return {static_cast<double>(free), static_cast<double>(total)};
}

}  // namespace

template <>
double free_bytes(const Kokkos::Cuda& /*space*/) {
  return gpu_memory().first;
}

template <>
std::string device_name(const Kokkos::Cuda& space) {
  return space.cuda_device_prop().name;
}

template <>
std::shared_ptr<Kokkos::Cuda> new_stream(const Kokkos::Cuda& /*space*/) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cannot make a stream");
  return {new Kokkos::Cuda(stream), [stream](Kokkos::Cuda* instance) {
            delete instance;
            cudaStreamDestroy(stream);
          }};
}

template <>
void use_on_this_thread(const Kokkos::Cuda& space) {
  check_cuda(cudaSetDevice(space.cuda_device()), "cannot use the GPU");
}

int visible_gpus() {
  int gpus = 0;
  check_cuda(cudaGetDeviceCount(&gpus), "cannot find a GPU");
  return gpus;
}

std::string gpu_address() {
  char address[32] = {};
  check_cuda(cudaDeviceGetPCIBusId(address, sizeof(address), Kokkos::Cuda().cuda_device()),
             "cannot identify the GPU");
  return address;
}

double used_gpu_bytes() {
  const auto [free, total] = gpu_memory();
  return total - free;
}
#else
int visible_gpus() { return 0; }

std::string gpu_address() { return {}; }

double used_gpu_bytes() { return 0; }
#endif

}  // namespace kokkr::detail
