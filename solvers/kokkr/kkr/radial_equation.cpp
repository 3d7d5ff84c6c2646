#include <kokkr/kkr/radial_equation.hpp>
#include <kokkr/problem/green_results.hpp>

namespace kokkr::detail {
namespace {

constexpr int l_together = 4;
using ForEachL = double __attribute__((vector_size(l_together * sizeof(double))));

Scalar scalar_of(const Complex<double>& value) { return {value.re, value.im}; }
Scalar lane_of(const Complex<ForEachL>& values, int lane) {
  return {values.re[lane], values.im[lane]};
}

/// The meshes of all spheres differ by a factor, which spares each its exponentials.
std::vector<double> mesh_of(double radius, int points) {
  thread_local std::vector<double> unit;
  if (count(unit) != points) unit = logarithmic_mesh(innermost_radius, 1, points);
  std::vector<double> mesh = unit;
  for (double& r : mesh) r *= radius;
  return mesh;
}

}  // namespace

struct RadialEquation::Waves {
  Complex<ForEachL> value, slope;

  [[gnu::always_inline]] Waves plus(double step, const Waves& rate) const {
    return {value + step * rate.value, slope + step * rate.slope};
  }

  void set(int lane, const Wave& wave) {
    value.re[lane] = wave.value.real();
    value.im[lane] = wave.value.imag();
    slope.re[lane] = wave.slope.real();
    slope.im[lane] = wave.slope.imag();
  }
};

RadialEquation::RadialEquation(const RadialTable& table, double radius, Scalar energy,
                               double inverse_c)
    : steps_(4 * (density_radii - 1) *
             (1 + static_cast<int>(std::sqrt(std::abs(energy)) * radius / 6))),
      r_(mesh_of(radius, 2 * steps_ + 1)),
      step_(std::log(r_[2] / r_[0])),
      inverse_c_(inverse_c),
      excess_(r_.size()),
      mass_(r_.size()),
      inverse_mass_(r_.size()) {
  const std::vector<double> values = table(r_);
  for (std::size_t i = 0; i < r_.size(); ++i) {
    const Complex<double> kinetic{energy.real() - values[i] / r_[i], energy.imag()};
    excess_[i] = -r_[i] * r_[i] * kinetic;
    mass_[i] = Complex<double>{1, 0} + inverse_c * inverse_c * kinetic;
    inverse_mass_[i] = inverse(mass_[i]);
  }
}

[[gnu::always_inline]] inline RadialEquation::Waves RadialEquation::advance(const Waves& waves,
                                                                            int first_l, int from,
                                                                            int direction) const {
  const ForEachL l = ForEachL{0, 1, 2, 3} + 1.0 * first_l;
  const auto rate = [&](const Waves& w, int half_steps) __attribute__((always_inline)) {
    const int at = from + direction * half_steps;
    const Complex<ForEachL> barrier{l * (l + 1) * inverse_mass_[at].re + excess_[at].re,
                                    l * (l + 1) * inverse_mass_[at].im + excess_[at].im};
    return Waves{mass_[at] * w.slope, barrier * w.value - w.slope};
  };
  const double h = direction * step_;
  const Waves a = rate(waves, 0);
  const Waves b = rate(waves.plus(h / 2, a), 1);
  const Waves c = rate(waves.plus(h / 2, b), 1);
  const Waves d = rate(waves.plus(h, c), 2);
  return waves.plus(h / 6, a).plus(h / 3, b).plus(h / 3, c).plus(h / 6, d);
}

// It starts as the power of r that suits the first point, where M - 1 goes as 1 / r.
std::vector<RadialEquation::Waves> RadialEquation::outwards(int first_l) const {
  const Scalar over_mass = scalar_of(inverse_mass_[0]);
  const Scalar half = 1.0 - over_mass / 2.0;
  Waves waves{};
  for (int l = first_l; l < first_l + l_together; ++l) {
    const Scalar root = std::sqrt(half * half + l * (l + 1.0) + scalar_of(mass_[0] * excess_[0]));
    waves.set(l - first_l, {1, (root - half) * over_mass});
  }
  std::vector<Waves> all(steps_ + 1);
  all[0] = waves;
  for (int i = 0; i < steps_; ++i) all[i + 1] = waves = advance(waves, first_l, 2 * i, 1);
  return all;
}

// The integrals follow Simpson's rule.
void RadialEquation::inwards(int first_l, Waves irregular, std::vector<Solution>& solutions) const {
  const std::vector<Waves> regular = outwards(first_l);
  const int lanes = std::min(l_together, count(solutions) - first_l);
  const int stride = steps_ / (density_radii - 1);
  Solution* own = &solutions[first_l];
  Complex<ForEachL> single_site{};
  Complex<ForEachL> weight{};
  irregular.slope = inverse_mass_.back() * irregular.slope;
  for (int i = steps_, sample = count(own->profile) - 1;; --i) {
    const double r = r_[2UL * i];
    const Complex<ForEachL> small = inverse_c_ * inverse_c_ / (r * r) * regular[i].slope;
    const Complex<ForEachL> mixed = regular[i].value * irregular.value + small * irregular.slope;
    const Complex<ForEachL> square = regular[i].value * regular[i].value + small * regular[i].slope;
    if (i == sample * stride) {
      for (int lane = 0; lane < lanes; ++lane)
        own[lane].profile[sample] = {lane_of(mixed, lane), lane_of(square, lane)};
      --sample;
    }
    if (i == 0) break;
    const double measure = step_ / 3 * (i == steps_ ? 1 : 2 + 2 * (i % 2)) * r * r * r;
    single_site = single_site + measure * mixed;
    weight = weight + measure * square;
    irregular = advance(irregular, first_l, 2 * i, -1);
  }
  for (int lane = 0; lane < lanes; ++lane) {
    own[lane].surface = {lane_of(regular.back().value, lane),
                         lane_of(mass_.back() * regular.back().slope, lane)};
    own[lane].integrals = {lane_of(single_site, lane), lane_of(weight, lane)};
  }
}

std::vector<RadialEquation::Solution> RadialEquation::solve(const std::vector<Wave>& irregular,
                                                            bool with_profile) const {
  std::vector<Solution> solutions(
      irregular.size(), {{}, {}, std::vector<WaveProducts>(with_profile ? density_radii : 0)});
  for (int first_l = 0; first_l < count(irregular); first_l += l_together) {
    Waves waves{};
    for (int l = first_l; l < std::min(first_l + l_together, count(irregular)); ++l)
      waves.set(l - first_l, irregular[l]);
    inwards(first_l, waves, solutions);
  }
  return solutions;
}

std::vector<Wave> RadialEquation::regular(int l) const {
  std::vector<Wave> first;
  for (const Waves& waves : outwards(l))
    first.push_back({lane_of(waves.value, 0), lane_of(waves.slope, 0)});
  return first;
}

}  // namespace kokkr::detail
