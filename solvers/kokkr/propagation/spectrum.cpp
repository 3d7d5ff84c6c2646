#include <kokkr/propagation/spectrum.hpp>

namespace kokkr::detail {
namespace {

/// Within the width of a line, which is pi over the duration.
constexpr int samples_per_line = 8;

constexpr int most_samples = 20000;
constexpr double faded = 0.01;

}  // namespace

void add_spectrum(const Propagation& propagation, Trajectory& trajectory) {
  const double kick = dot(propagation.kick, propagation.kick);
  const int steps = count(trajectory.times) - 1;
  if (kick == 0 || steps == 0) return;
  std::vector<double> signal;
  for (int step = 0; step <= steps; ++step) {
    const double x = 1.0 * step / steps;
    const double window = 1 - x * x * (3 - 2 * x);  // flat at the start, which keeps the sum rule
    signal.push_back(
        window * dot(propagation.kick, trajectory.dipoles[step] - trajectory.dipoles[0]) / kick);
  }
  const double time_step = propagation.time_step;
  const double finest = pi / (steps * time_step) / samples_per_line;
  const double top =
      propagation.max_energy.value_or(std::min(0.5 * pi / time_step, most_samples * finest));
  const int samples = static_cast<int>(std::clamp<double>(top / finest, 100, most_samples));
  std::vector<double>& spectrum = trajectory.spectrum;
  for (int sample = 0; sample <= samples; ++sample) {
    const double energy = top * sample / samples;
    const Scalar turn = std::polar(1.0, energy * time_step);
    Scalar sum = 0;
    for (auto value = signal.rbegin(); value != signal.rend(); ++value) sum = sum * turn + *value;
    trajectory.spectrum_energies.push_back(energy);
    spectrum.push_back(energy / pi * time_step * sum.imag());
  }
  if (propagation.max_energy) return;
  const double peak = *std::max_element(spectrum.begin(), spectrum.end());
  const auto last = std::find_if(spectrum.rbegin(), spectrum.rend(),
                                 [&](double value) { return value >= faded * peak; });
  spectrum.resize(
      std::min<std::size_t>(spectrum.size(), (spectrum.rend() - last) * 5 / 4 + samples_per_line));
  trajectory.spectrum_energies.resize(spectrum.size());
}

}  // namespace kokkr::detail
