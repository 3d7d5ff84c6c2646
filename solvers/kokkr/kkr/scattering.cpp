#include <kokkr/base/quadrature.hpp>
#include <kokkr/kkr/bessel.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {
namespace {

/// A radial function at one radius.
struct Wave {
  Scalar value, slope;  // d / d ln r

  Wave plus(double step, const Wave& rate) const {
    return {value + step * rate.value, slope + step * rate.slope};
  }
};

Scalar wronskian(const Wave& f, const Wave& g) { return f.value * g.slope - f.slope * g.value; }

/// The waves j(k r) and h(k r) at one radius.
class FreeWaves {
 public:
  FreeWaves(int lmax, Scalar k, double radius)
      : z_(k * radius), j_(bessel(lmax + 1, z_)), h_(hankel(lmax + 1, z_)) {}

  Wave j(int l) const { return {j_[l], 1.0 * l * j_[l] - z_ * j_[l + 1]}; }
  Wave h(int l) const { return {h_[l], 1.0 * l * h_[l] - z_ * h_[l + 1]}; }

 private:
  Scalar z_;
  std::vector<Scalar> j_, h_;
};

/// Joins a regular solution, of any normalisation, to the free waves outside.
struct Match {
  Match(const Wave& inside, const FreeWaves& outside, int l, Scalar k)
      : t(wronskian(inside, outside.j(l)) / (imaginary_unit * k * wronskian(inside, outside.h(l)))),
        amplitude(wronskian(outside.j(l), outside.h(l)) / wronskian(inside, outside.h(l))) {}

  Scalar t;
  Scalar amplitude;  // makes it R
};

/// The solutions are smooth where the energy meets the well's floor, but j and h are not.
Scalar inner_wave_number(const SquareWell& well, Scalar energy) {
  const Scalar kinetic = energy - well.height;
  return wave_number(std::abs(kinetic) < 1e-14 ? 1e-14 : kinetic);
}

/// R'' = -R' + (l (l + 1) + r^2 (V - E)) R in ln r, by classical Runge-Kutta steps.
class RadialEquation {
 public:
  RadialEquation(const RadialTable& table, double radius, Scalar energy)
      : steps_(2048 * (1 + static_cast<int>(std::sqrt(std::abs(energy)) * radius / 6))),
        r_(logarithmic_mesh(1e-5 * radius, radius, 2 * steps_ + 1)),
        step_(std::log(r_[2] / r_[0])) {
    for (const double r : r_) excess_.push_back(r * (table(r) - r * energy));
  }

  /// The regular solution at each whole step, and the wave at the surface.
  std::vector<Wave> outwards(int l) const {
    const Scalar cusp = excess_[0] / (2.0 * l + 2);
    std::vector<Wave> waves{{1.0 + cusp, 1.0 * l + (l + 1.0) * cusp}};
    for (int i = 0; i < steps_; ++i) waves.push_back(advance(waves.back(), l, 2 * i, 1));
    return waves;
  }

  /// Simpson's rule for the integrals of a channel, following the irregular solution inwards.
  Channel integrate(const std::vector<Wave>& regular, Wave irregular, int l) const {
    Channel sums{};
    for (int i = steps_; i > 0; --i) {
      const int at = 2 * i;
      const double measure =
          step_ / 3 * (i == steps_ ? 1 : 2 + 2 * (i % 2)) * r_[at] * r_[at] * r_[at];
      sums.single_site += measure * regular[i].value * irregular.value;
      sums.weight += measure * regular[i].value * regular[i].value;
      irregular = advance(irregular, l, at, -1);
    }
    return sums;
  }

 private:
  Wave advance(const Wave& wave, int l, int from, int direction) const {
    const auto rate = [&](const Wave& w, int half_steps) {
      return Wave{w.slope,
                  (l * (l + 1.0) + excess_[from + direction * half_steps]) * w.value - w.slope};
    };
    const double h = direction * step_;
    const Wave a = rate(wave, 0);
    const Wave b = rate(wave.plus(h / 2, a), 1);
    const Wave c = rate(wave.plus(h / 2, b), 1);
    const Wave d = rate(wave.plus(h, c), 2);
    return wave.plus(h / 6, a).plus(h / 3, b).plus(h / 3, c).plus(h / 6, d);
  }

  int steps_;
  std::vector<double> r_;  // at each half step
  double step_;
  std::vector<Scalar> excess_;  // r^2 (V - E)
};

}  // namespace

std::vector<Scalar> t_matrix(const SquareWell& well, double radius, int lmax, Scalar energy) {
  const Scalar k = wave_number(energy);
  const FreeWaves outside(lmax, k, radius);
  const FreeWaves inside(lmax, inner_wave_number(well, energy), radius);
  std::vector<Scalar> t;
  for (int l = 0; l <= lmax; ++l) t.push_back(Match(inside.j(l), outside, l, k).t);
  return t;
}

std::vector<Channel> scatter(const SquareWell& well, double radius, int lmax, Scalar energy) {
  const Scalar k = wave_number(energy);
  const Scalar q = inner_wave_number(well, energy);
  const FreeWaves outside(lmax, k, radius);
  const FreeWaves surface(lmax, q, radius);
  std::vector<Channel> channels(lmax + 1);
  for (const auto& [r, weight] :
       gauss_legendre(48 + static_cast<int>(std::abs(q) * radius), 0, radius)) {
    const FreeWaves here(lmax, q, r);
    for (int l = 0; l <= lmax; ++l) {
      const Match match(surface.j(l), outside, l, k);
      const Scalar regular = match.amplitude * here.j(l).value;
      const Scalar irregular = (wronskian(outside.h(l), surface.h(l)) * here.j(l).value +
                                wronskian(surface.j(l), outside.h(l)) * here.h(l).value) /
                               wronskian(surface.j(l), surface.h(l));
      channels[l].t = match.t;
      channels[l].single_site -= imaginary_unit * k * weight * r * r * regular * irregular;
      channels[l].weight += weight * r * r * regular * regular;
    }
  }
  return channels;
}

std::vector<Channel> scatter(const RadialTable& table, double radius, int lmax, Scalar energy) {
  const Scalar k = wave_number(energy);
  const FreeWaves outside(lmax, k, radius);
  const RadialEquation equation(table, radius, energy);
  std::vector<Channel> channels;
  for (int l = 0; l <= lmax; ++l) {
    const std::vector<Wave> regular = equation.outwards(l);
    const Match match(regular.back(), outside, l, k);
    const Channel sums = equation.integrate(regular, outside.h(l), l);
    channels.push_back({match.t, -imaginary_unit * k * match.amplitude * sums.single_site,
                        match.amplitude * match.amplitude * sums.weight});
  }
  return channels;
}

Scalar phase_shift(Scalar t, Scalar energy) {
  return std::log(1.0 - 2.0 * imaginary_unit * wave_number(energy) * t) / (2.0 * imaginary_unit);
}

}  // namespace kokkr::detail
