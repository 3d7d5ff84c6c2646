#include <kokkr/kkr/radial_equation.hpp>
#include <kokkr/material/sphere_states.hpp>
#include <kokkr/math/harmonics.hpp>
#include <kokkr/math/quadrature.hpp>
#include <kokkr/problem/green_results.hpp>

namespace kokkr::detail {
namespace {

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

Scalar phase_shift(Scalar t, Scalar k) {
  return std::log(1.0 - 2.0 * imaginary_unit * k * t) / (2.0 * imaginary_unit);
}

std::vector<Channel> scatter_exactly(const SquareWell& well, double radius, Scalar energy,
                                     const ScatteringOptions& options) {
  const Scalar k = wave_number(energy);
  const Scalar q = inner_wave_number(well, energy);
  const FreeWaves outside(options.lmax, k, radius);
  const FreeWaves surface(options.lmax, q, radius);
  const auto products = [&](const FreeWaves& here, int l) {
    const Scalar regular = Match(surface.j(l), outside, l, k).amplitude * here.j(l).value;
    const Scalar irregular = (wronskian(outside.h(l), surface.h(l)) * here.j(l).value +
                              wronskian(surface.j(l), outside.h(l)) * here.h(l).value) /
                             wronskian(surface.j(l), surface.h(l));
    return WaveProducts{-imaginary_unit * k * regular * irregular, regular * regular};
  };
  std::vector<Channel> channels;
  for (const Scalar t : t_matrix(well, radius, options.lmax, energy))
    channels.push_back({t, phase_shift(t, k), {}, {}});
  for (const auto& [r, weight] :
       gauss_legendre(48 + static_cast<int>(std::abs(q) * radius), 0, radius)) {
    const FreeWaves here(options.lmax, q, r);
    for (int l = 0; l <= options.lmax; ++l) {
      const WaveProducts term = products(here, l);
      channels[l].integrals.single_site += weight * r * r * term.single_site;
      channels[l].integrals.weight += weight * r * r * term.weight;
    }
  }
  if (!options.profile) return channels;
  for (const double r : logarithmic_mesh(innermost_radius * radius, radius, density_radii)) {
    const FreeWaves here(options.lmax, q, r);
    for (int l = 0; l <= options.lmax; ++l) channels[l].profile.push_back(products(here, l));
  }
  return channels;
}

double inverse_light_speed(const Potential& potential, std::optional<bool> relativistic) {
  return relativistic.value_or(nuclear_charge(potential) > 0) ? 1 / speed_of_light : 0;
}

RadialTable as_table(const Potential& potential) {
  const auto* well = std::get_if<SquareWell>(&potential);
  if (well == nullptr) return std::get<RadialTable>(potential);
  return {{0, 1, 2, 3}, {0, well->height, 2 * well->height, 3 * well->height}};
}

std::vector<Channel> scatter_in_steps(const RadialTable& table, double radius, Scalar energy,
                                      double inverse_c, const ScatteringOptions& options) {
  const Scalar k = wave_number(energy + energy * energy * inverse_c * inverse_c);
  const FreeWaves outside(options.lmax, k, radius);
  std::vector<Wave> irregular(options.lmax + 1);
  for (int l = 0; l <= options.lmax; ++l) irregular[l] = outside.h(l);
  std::vector<RadialEquation::Solution> solutions =
      RadialEquation(table, radius, energy, inverse_c).solve(irregular, options.profile);
  std::vector<Channel> channels;
  for (int l = 0; l <= options.lmax; ++l) {
    RadialEquation::Solution& solution = solutions[l];
    const Match match(solution.surface, outside, l, k);
    const auto normalised = [&](const WaveProducts& raw) {
      return WaveProducts{-imaginary_unit * k * match.amplitude * raw.single_site,
                          match.amplitude * match.amplitude * raw.weight};
    };
    for (WaveProducts& products : solution.profile) products = normalised(products);
    channels.push_back({match.t, phase_shift(match.t, k), normalised(solution.integrals),
                        std::move(solution.profile)});
  }
  return channels;
}

}  // namespace

std::vector<Scalar> t_matrix(const SquareWell& well, double radius, int lmax, Scalar energy) {
  const Scalar k = wave_number(energy);
  const FreeWaves outside(lmax, k, radius);
  const FreeWaves inside(lmax, inner_wave_number(well, energy), radius);
  std::vector<Scalar> t;
  for (int l = 0; l <= lmax; ++l) t.push_back(Match(inside.j(l), outside, l, k).t);
  return t;
}

std::vector<Channel> scatter(const Potential& potential, double radius, Scalar energy,
                             const ScatteringOptions& options) {
  const double inverse_c = inverse_light_speed(potential, options.relativistic);
  const auto* well = std::get_if<SquareWell>(&potential);
  if (well != nullptr && inverse_c == 0) return scatter_exactly(*well, radius, energy, options);
  return scatter_in_steps(as_table(potential), radius, energy, inverse_c, options);
}

WaveProducts in_shell(int l, Scalar t, Scalar energy, double inner, double outer) {
  static const std::vector<Node> nodes = gauss_legendre(10, 0, 1);
  const Scalar k = wave_number(energy);
  WaveProducts sum{};
  for (const auto& [x, weight] : nodes) {
    const double r = inner + x * (outer - inner);
    const Scalar outgoing = -imaginary_unit * k * hankel(l, k * r)[l];
    const Scalar regular = bessel(l, k * r)[l] + t * outgoing;
    sum.single_site += weight * (outer - inner) * r * r * regular * outgoing;
    sum.weight += weight * (outer - inner) * r * r * regular * regular;
  }
  return sum;
}

StatesBelow count_states(const Potential& potential, double radius, double energy,
                         std::optional<bool> relativistic) {
  const RadialEquation equation(as_table(potential), radius, energy,
                                inverse_light_speed(potential, relativistic));
  StatesBelow states;
  for (int l = 0; l <= 3; ++l) {
    const std::vector<Wave> waves = equation.regular(l);
    const auto negative = [](Scalar value) { return value.real() < 0; };
    int nodes = 0;
    for (int i = 1; i < count(waves); ++i)
      nodes += negative(waves[i].value) != negative(waves[i - 1].value) ? 1 : 0;
    const bool falls = negative(waves.back().value) != negative(waves.back().slope);
    states.surely += (2 * l + 1) * nodes;
    states.possibly += (2 * l + 1) * (nodes + (falls ? 1 : 0));
  }
  return states;
}

}  // namespace kokkr::detail
