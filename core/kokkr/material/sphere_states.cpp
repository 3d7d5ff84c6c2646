#include <cmath>

#include <kokkr/base/compiler.hpp>
#include <kokkr/base/numbers.hpp>
#include <kokkr/material/elements.hpp>
#include <kokkr/material/sphere_states.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {
namespace {

/// Runge-Kutta steps for each of the mesh.
constexpr int substeps = 4;

/// Steps before the mesh's first point. They make the start as a mere power of r good for gold too.
constexpr int lead_in = 64 * substeps;
constexpr int last_step = lead_in + (SphereMesh::points - 1) * substeps;

}  // namespace

CoreShells usual_core(int atomic_number) {
  CoreShells core{};
  for (const int l : {0, 0, 1, 0, 1, 2, 0, 1, 2, 0, 1, 3, 2, 0, 1}) {
    if (electrons_in(core) < core_electrons(atomic_number)) ++core[l];
  }
  return core;
}

int electrons_in(const CoreShells& core) {
  return 2 * core[0] + 6 * core[1] + 10 * core[2] + 14 * core[3];
}

SphereStates::SphereStates(const SphereMesh& mesh, const Radial& potential, int z,
                           bool relativistic)
    : mesh_(mesh),
      z_(z),
      over_c2_(relativistic ? 1 / (speed_of_light * speed_of_light) : 0),
      r_(logarithmic_mesh(mesh.r[0] * std::exp(-SphereMesh::step() * lead_in / substeps),
                          mesh.radius(), 2 * last_step + 1)),
      rv_(SphereMesh::subdivided(potential, 2 * substeps)) {
  rv_.insert(rv_.begin(), std::size_t{2} * lead_in, potential[0]);
  for (int i = 0; i < count(r_); ++i) rv_[i] = r_[i] * rv_[i] - 2 * z;
}

inline double SphereStates::mass_times_r(int at, double energy) const {
  return r_[at] + (energy * r_[at] - rv_[at]) * over_c2_;
}

SphereStates::Pair SphereStates::at_origin(int l, double energy) const {
  const double power =
      z_ > 0 && over_c2_ > 0 ? std::sqrt(l * (l + 1) + 1 - 4 * z_ * z_ * over_c2_) : l + 1;
  return {1, (power - 1) / mass_times_r(0, energy)};
}

[[gnu::always_inline]] inline SphereStates::Pair SphereStates::advance(const Pair& from, int l,
                                                                       double energy, int step,
                                                                       int steps) const {
  const double h = steps * step_ / substeps;
  const auto rate = [&](int half, double share, const Pair& slope) __attribute__((always_inline)) {
    const int at = 2 * step + half * steps;
    const double mass = mass_times_r(at, energy);
    const Pair w{from.p + share * h * slope.p, from.q + share * h * slope.q};
    return Pair{w.p + mass * w.q, (l * (l + 1) / mass + rv_[at] - energy * r_[at]) * w.p - w.q};
  };
  const Pair a = rate(0, 0, {});
  const Pair b = rate(1, 0.5, a);
  const Pair c = rate(1, 0.5, b);
  const Pair d = rate(2, 1, c);
  return {from.p + h / 6 * (a.p + 2 * (b.p + c.p) + d.p),
          from.q + h / 6 * (a.q + 2 * (b.q + c.q) + d.q)};
}

Radial SphereStates::density_of(const std::vector<Pair>& wave) const {
  Radial u(SphereMesh::points);
  for (int i = 0; i < count(u); ++i) {
    const auto [p, q] = wave[lead_in + i * substeps];
    u[i] = p * p + q * q * over_c2_;
  }
  return u;
}

Radial SphereStates::shape(int l, double energy) const {
  std::vector<Pair> wave{at_origin(l, energy)};
  for (int step = 0; step < last_step; ++step)
    wave.push_back(advance(wave.back(), l, energy, step, 1));
  Radial u = density_of(wave);
  scale(u, 1 / mesh_.integral(u));
  return u;
}

// From both ends to the outer turning point. The kink there gives the correction.
SphereStates::Shot SphereStates::shoot(int l, double energy) const {
  const auto decay_rate = [&](int step) {
    return std::sqrt(std::max(0.0, r_[2UL * step] * (rv_[2UL * step] - energy * r_[2UL * step])));
  };
  int turn = last_step - 1;
  while (turn > lead_in && rv_[2UL * turn] > energy * r_[2UL * turn]) --turn;
  int end = turn;
  for (double decay = 0; end < last_step && decay < 25; ++end)
    decay += decay_rate(end) * step_ / substeps;

  Shot shot;
  std::vector<Pair> wave(last_step + 1);
  wave[0] = at_origin(l, energy);
  for (int step = 0; step < turn; ++step) {
    wave[step + 1] = advance(wave[step], l, energy, step, 1);
    shot.nodes += (wave[step + 1].p < 0) != (wave[step].p < 0) ? 1 : 0;
  }
  const Pair inner = wave[turn];
  double slope = -decay_rate(end);
  if (end == last_step) {
    const double bound = std::min(energy, -1e-3);
    const Scalar kr = wave_number(bound + bound * bound * over_c2_) * mesh_.radius();
    const std::vector<Scalar> h = hankel(l + 1, kr);
    slope = l - (kr * h[l + 1] / h[l]).real();
  }
  wave[end] = {1, slope / mass_times_r(2 * end, energy)};
  for (int step = end; step > turn; --step)
    wave[step - 1] = advance(wave[step], l, energy, step, -1);
  const double joint = inner.p / wave[turn].p;
  for (int step = turn; step <= end; ++step)
    wave[step] = {joint * wave[step].p, joint * wave[step].q};

  shot.density = density_of(wave);
  const double norm = mesh_.integral(shot.density);
  scale(shot.density, 1 / norm);
  shot.correction = inner.p * (inner.q - wave[turn].q) / norm;
  return shot;
}

// Bisection gets the nodes right, and Newton's steps do the rest.
SphereStates::Level SphereStates::core_level(int l, int nodes) const {
  double low = -1.5 * std::pow(z_ / (nodes + l + 1.0), 2) - 10;
  double high = 20;
  for (double energy = low / 4;;) {
    Shot shot = shoot(l, energy);
    const bool has_nodes = shot.nodes == nodes;
    (shot.nodes > nodes || (has_nodes && shot.correction < 0) ? high : low) = energy;
    if (has_nodes) energy += shot.correction;
    if ((has_nodes && std::abs(shot.correction) < 1e-10 * (1 + std::abs(energy))) ||
        high - low < 1e-11)
      return {energy, std::move(shot.density)};
    if (!(low < energy && energy < high)) energy = (low + high) / 2;
  }
}

// As the energy rises, the slope and the value at the surface change their signs in turn.
SphereStates::Lanes<int> SphereStates::turns_below(const Lanes<int>& l,
                                                   const Lanes<double>& energies) const {
  constexpr int stride = 4;
  Lanes<double> p{};
  Lanes<double> q{};
  Lanes<double> nodes{};
  for (int k = 0; k < lanes; ++k) {
    const Pair first = at_origin(l[k], energies[k]);
    p[k] = first.p;
    q[k] = first.q;
  }
  for (int step = 0; step < last_step; step += stride) {
    KOKKR_KEEP_LOOP
    for (int k = 0; k < lanes; ++k) {
      const Pair wave = advance({p[k], q[k]}, l[k], energies[k], step, stride);
      nodes[k] += std::abs(std::copysign(0.5, wave.p) - std::copysign(0.5, p[k]));
      p[k] = wave.p;
      q[k] = wave.q;
    }
  }
  Lanes<int> turns{};
  for (int k = 0; k < lanes; ++k)
    turns[k] = 2 * static_cast<int>(nodes[k]) + (p[k] * q[k] < 0 ? 1 : 0);
  return turns;
}

std::vector<double> SphereStates::band_edges(const std::vector<Edge>& edges) const {
  constexpr int bisections = 18;
  std::vector<double> found;
  for (int first = 0; first < count(edges); first += lanes) {
    const int size = std::min(lanes, count(edges) - first);
    Lanes<int> l{};
    Lanes<double> energies{};
    for (int k = 0; k < size; ++k) l[k] = edges[first + k].l;
    for (int bisection = 0; bisection < bisections; ++bisection) {
      const Lanes<int> turns = turns_below(l, energies);
      for (int k = 0; k < size; ++k)
        energies[k] += std::ldexp(turns[k] >= edges[first + k].turns ? -4 : 4, -bisection);
    }
    found.insert(found.end(), energies.begin(), energies.begin() + size);
  }
  return found;
}

}  // namespace kokkr::detail
