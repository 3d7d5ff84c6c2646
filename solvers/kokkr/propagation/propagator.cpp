
#include <kokkr/base/require.hpp>
#include <kokkr/eigen/lanczos.hpp>
#include <kokkr/propagation/propagator.hpp>

namespace kokkr::detail {
namespace {

// The absorption spectrum, from the dipole after a kick.

/// Within the width of a line, which is pi over the duration.
constexpr int samples_per_line = 8;

constexpr int most_samples = 20000;
constexpr double faded = 0.01;

/// Its integral is the number of electrons. Without a highest energy, it ends where it has faded.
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
  const double resolved = propagation.max_energy ? std::max(top, 0.5 * pi / time_step) : top;
  double strength = 0;
  for (int step = 1; step <= steps; ++step) {
    const double phase = resolved * step * time_step;
    strength +=
        signal[step] * (std::sin(phase) - phase * std::cos(phase)) / (pi * step * step * time_step);
  }
  trajectory.strength = strength;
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

using Use = StateSpace::Use;

double total(const PerState& values) {
  return std::accumulate(values.begin(), values.end(), Scalar()).real();
}

/// The kick is the exponential of the position within the basis, and so keeps the norm in any. The
/// states that fill up the last batch are zero.
States kicked(StateSpace& space, Hamiltonian& hamiltonian,
              const std::vector<std::vector<Scalar>>& start, const Vector3& kick) {
  const StateOperator phase = [&](const double* x, double* y) {
    hamiltonian.apply_position(-1 * kick, x, y);
  };
  const auto [low, high] = length(kick) > 0 ? bound_spectrum(space, phase) : SpectrumBounds{};
  const int parts = static_cast<int>(std::ceil(std::max(-low, high)));
  Propagation part;
  part.order = 16;
  part.time_step = 1.0 / std::max(1, parts);

  const int width = space.layout().width;
  States states = space.allocate(divide_up(count(start), width));
  space.for_each({{states, Use::write}}, [&](int batch, const auto& at) {
    std::vector<Scalar> values;
    for (int state = batch * width; state < std::min(count(start), (batch + 1) * width); ++state)
      values.insert(values.end(), start[state].begin(), start[state].end());
    space.assign(at[0], values);
    for (int k = 0; k < parts; ++k) advance(space, phase, part, at[0]);
  });
  return states;
}

double energy_of(StateSpace& space, const StateOperator& h, const States& states) {
  double energy = 0;
  space.for_each({{states, Use::read}}, [&](int /*batch*/, const auto& at) {
    h(at[0], space.work(0));
    energy += total(space.dots(at[0], space.work(0), nullptr));
  });
  return energy;
}

}  // namespace

StateDemand propagation_demand(int states, const Propagation& propagation) {
  return {states, 1, exponential_work(propagation)};
}

void require_stable(StateSpace& space, const StateOperator& h, const Propagation& propagation) {
  if (propagation.method != Propagation::Exponential::taylor) return;
  const auto [low, high] = bound_spectrum(space, h);
  const double largest = std::max(-low, high);
  const double longest = taylor_limit(propagation.order) / largest;
  require(propagation.time_step <= longest,
          "a time_step of {:g} is unstable: this basis has energies up to {:.4g} Ry, so the Taylor "
          "series needs one below {:.3g}; method = \"lanczos\" takes any",
          propagation.time_step, largest, 0.995 * longest);
}

Trajectory propagate(StateSpace& space, Hamiltonian& hamiltonian,
                     const std::vector<std::vector<Scalar>>& start, double occupation,
                     const Propagation& propagation, const std::function<void(double)>& progress) {
  const StateOperator h = hamiltonian.as_operator();
  const States states = kicked(space, hamiltonian, start, propagation.kick);

  Trajectory trajectory;
  trajectory.streamed = space.streams();
  trajectory.energies[0] = occupation * energy_of(space, h, states);
  for (int step = 0; step <= propagation.steps; ++step) {
    trajectory.times.push_back(step * propagation.time_step);
    double& norm = trajectory.norms.emplace_back();
    Vector3& dipole = trajectory.dipoles.emplace_back();
    space.for_each({{states, Use::change}}, [&](int /*batch*/, const auto& at) {
      if (step > 0)
        trajectory.applications += space.layout().width * advance(space, h, propagation, at[0]);
      norm += total(space.dots(at[0], at[0], nullptr)) / count(start);
      dipole = dipole + occupation * hamiltonian.dipole(at[0]);
    });
    if (!(norm < 2)) break;
    progress(1.0 * step / propagation.steps);
  }
  trajectory.energies[1] = occupation * energy_of(space, h, states);
  add_spectrum(propagation, trajectory);
  return trajectory;
}

}  // namespace kokkr::detail
