// The one file of the library that calls the CUDA runtime.
#include <mutex>

#include <kokkr/base/device.hpp>
#include <kokkr/base/error.hpp>
#include <kokkr/base/kokkos.hpp>
#include <kokkr/base/waiting.hpp>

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
std::shared_ptr<Host> new_stream(const Host& space, [[maybe_unused]] Priority priority) {
  return std::make_shared<Host>(space);
}

template <>
void use_on_this_thread(const Host& /*space*/) {}

#ifdef KOKKOS_ENABLE_CUDA
namespace {

thread_local bool rests = false;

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
std::shared_ptr<Kokkos::Cuda> new_stream(const Kokkos::Cuda& /*space*/, Priority priority) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                          priority == Priority::urgent ? -1 : 0),
             "cannot make a stream");
  return {new Kokkos::Cuda(stream), [stream](Kokkos::Cuda* instance) {
            delete instance;
            cudaStreamDestroy(stream);
          }};
}

template <>
void use_on_this_thread(const Kokkos::Cuda& space) {
  check_cuda(cudaSetDevice(space.cuda_device()), "cannot use the GPU");
  rests = true;
}

void rest_while_busy(const Kokkos::Cuda& space) {
  if (rests) wait_until([&] { return cudaStreamQuery(space.cuda_stream()) != cudaErrorNotReady; });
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

std::string gpu_uuid() {
  std::string digits;
  for (const unsigned char byte : Kokkos::Cuda().cuda_device_prop().uuid.bytes)
    digits += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  return digits;
}

double peak_gpu_bytes() {
  static std::mutex guard;
  static double peak = 0;
  const auto [free, total] = gpu_memory();
  const std::lock_guard lock(guard);
  return peak = std::max(peak, total - free);
}
#else
int visible_gpus() { return 0; }

std::string gpu_address() { return {}; }
std::string gpu_uuid() { return {}; }

double peak_gpu_bytes() { return 0; }
#endif

MemoryBudget memory_budget(int sharers, int node_ranks) {
  return {free_bytes(Kokkos::DefaultExecutionSpace()) / sharers, free_host_bytes() / node_ranks};
}

}  // namespace kokkr::detail
