#include <kokkr/fft/fft.hpp>
#include <kokkr/parallel/lanes.hpp>

namespace kokkr::detail {

Fft plan_host_fft(const Index3& counts) {
  const std::size_t size = std::size_t{2} * counts[0] * counts[1] * counts[2];
  const Kokkos::View<double*> on_device("kokkr::fft::values", size);
  return [on_device, size, fft = plan_fft({counts})](double* values, Towards towards) {
    const Kokkos::View<double*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> on_host(values, size);
    Kokkos::deep_copy(on_device, on_host);
    fft(on_device.data(), towards);
    Kokkos::deep_copy(on_host, on_device);
  };
}

}  // namespace kokkr::detail
