#include <kokkr/kkr/scattering.hpp>
#include <kokkr/problem/green_results.hpp>

namespace kokkr::detail {

RadialEquation::RadialEquation(const RadialTable& table, double radius, Scalar energy,
                               double inverse_c)
    : steps_(4 * (density_radii - 1) *
             (1 + static_cast<int>(std::sqrt(std::abs(energy)) * radius / 6))),
      r_(logarithmic_mesh(innermost_radius * radius, radius, 2 * steps_ + 1)),
      step_(std::log(r_[2] / r_[0])),
      inverse_c_(inverse_c),
      excess_(r_.size()),
      mass_(r_.size()),
      inverse_mass_(r_.size()) {
  const std::vector<double> values = table(r_);
  for (std::size_t i = 0; i < r_.size(); ++i) {
    const Scalar kinetic = energy - values[i] / r_[i];
    excess_[i] = -r_[i] * r_[i] * kinetic;
    mass_[i] = 1.0 + kinetic * inverse_c * inverse_c;
    inverse_mass_[i] = std::conj(mass_[i]) * (1 / std::norm(mass_[i]));
  }
}

[[gnu::always_inline]] inline Wave RadialEquation::advance(const Wave& wave, int l, int from,
                                                           int direction) const {
  const auto rate = [&](const Wave& w, int half_steps) {
    const int at = from + direction * half_steps;
    return Wave{mass_[at] * w.slope,
                (l * (l + 1.0) * inverse_mass_[at] + excess_[at]) * w.value - w.slope};
  };
  const double h = direction * step_;
  const Wave a = rate(wave, 0);
  const Wave b = rate(wave.plus(h / 2, a), 1);
  const Wave c = rate(wave.plus(h / 2, b), 1);
  const Wave d = rate(wave.plus(h, c), 2);
  return wave.plus(h / 6, a).plus(h / 3, b).plus(h / 3, c).plus(h / 6, d);
}

// It starts as the power of r that suits the first point, where M - 1 goes as 1 / r.
std::vector<Wave> RadialEquation::outwards(int l) const {
  const Scalar half = 1.0 - inverse_mass_[0] / 2.0;
  const Scalar power = std::sqrt(half * half + l * (l + 1.0) + mass_[0] * excess_[0]) - half;
  std::vector<Wave> waves(steps_ + 1);
  Wave wave = waves[0] = {1, power * inverse_mass_[0]};
  for (int i = 0; i < steps_; ++i) waves[i + 1] = wave = advance(wave, l, 2 * i, 1);
  return waves;
}

// Simpson's rule, following the irregular solution inwards.
RadialEquation::Solution RadialEquation::solve(int l, Wave irregular) const {
  const std::vector<Wave> regular = outwards(l);
  Solution solution{{regular.back().value, mass_.back() * regular.back().slope},
                    {},
                    std::vector<WaveProducts>(density_radii)};
  const int stride = std::max(1, steps_ / (density_radii - 1));
  irregular.slope *= inverse_mass_.back();
  for (int i = steps_;; --i) {
    const double r = r_[2 * i];
    const auto with_regular = [&](const Wave& wave) {
      return regular[i].value * wave.value +
             regular[i].slope * wave.slope * (inverse_c_ * inverse_c_ / (r * r));
    };
    const WaveProducts here{with_regular(irregular), with_regular(regular[i])};
    if (i % stride == 0) solution.profile[i / stride] = here;
    if (i == 0) return solution;
    const double measure = step_ / 3 * (i == steps_ ? 1 : 2 + 2 * (i % 2)) * r * r * r;
    solution.integrals.single_site += measure * here.single_site;
    solution.integrals.weight += measure * here.weight;
    irregular = advance(irregular, l, 2 * i, -1);
  }
}

}  // namespace kokkr::detail
