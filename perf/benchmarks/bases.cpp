// The kernels of plane waves and wavelets.
#include <kokkr/planewave/wave_transform.hpp>
#include <kokkr/wavelet/convolver.hpp>

#include "timing.hpp"

namespace kokkr::bench {

// Three passes, on arrays that no cache holds. The kinetic ones also carry a sum and a copy.
void convolution(benchmark::State& state, bool kinetic) {
  constexpr int side = on_gpu ? 192 : 128;
  const detail::Convolver convolver({side, side, side}, detail::widest_batch, true, 6);
  const detail::Convolver::Values x = convolver.take();
  const detail::Convolver::Values y = convolver.take();
  fill_random(x.get(), convolver.size());
  fill_random(y.get(), convolver.size());
  const detail::Filter magic = detail::magic_filter();
  const detail::Filter second =
      detail::derivative_filter(detail::daubechies().second_derivative, 1);
  time_queued(state, [&] {
    kinetic ? convolver.sum({second, second, second}, x, y) : convolver.product(magic, x);
  });
  state.SetBytesProcessed(state.iterations() * (kinetic ? 11 : 6) * 8 *
                          static_cast<std::int64_t>(convolver.size()));
}

// A batch, with the usual sphere of half the box's width. The kinetic term is included.
void vloc_psi(benchmark::State& state, int side, int planes) {
  const detail::Box box{{side, side, side}};
  const detail::WaveSphere sphere(box, {planes == 2 ? 0.25 : 0, 0, 0}, detail::pi * detail::pi / 4);
  const detail::StateLayout layout{sphere.size(), detail::widest_batch, planes};
  const detail::WaveTransform transform(sphere, std::vector<double>(box.size(), 0.1), layout);
  const detail::DeviceValues x("kokkr::bench::x", layout.size());
  const detail::DeviceValues y("kokkr::bench::y", layout.size());
  fill_random(x.data(), x.size());

  // Zeros, since transforms without a factor would soon overflow anything else.
  const detail::Fft fft = detail::plan_fft(transform.shape());
  const detail::DeviceValues boxes("kokkr::bench::boxes",
                                   std::size_t{2} * box.size() * transform.shape().batch);
  constexpr int calls = on_gpu ? 8 : 1;
  const auto whole = [&] {
    for (int call = 0; call < calls; ++call) transform.apply(x.data(), y.data());
  };
  const auto bare = [&] {
    for (int round = 0; round < calls * transform.rounds(); ++round) {
      fft(boxes.data(), detail::Towards::points);
      fft(boxes.data(), detail::Towards::waves);
    }
  };
  whole();
  bare();
  const std::vector<double> seconds = time_in_turn(state, {whole, bare});
  state.counters["seconds_per_state"] = seconds[0] / calls / layout.width;
  state.counters["over_ffts"] = seconds[0] / seconds[1];
}

}  // namespace kokkr::bench
