// With x = ln r and R = y / sqrt(r), an orbital obeys y'' = g y, g = (l + 1/2)^2 + r^2 (V - E).
// Numerov's method makes that z[i + 1] + z[i - 1] = c[i] z[i], for z = (1 - h^2 g / 12) y.
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/elements.hpp>
#include <kokkr/material/free_atom.hpp>
#include <kokkr/material/lda.hpp>

namespace kokkr::detail {
namespace {

using Values = std::vector<double>;
constexpr int points = 4000;

struct RadialMesh {
  explicit RadialMesh(int z)
      : r(logarithmic_mesh(1e-6 / z, 50, points)), step(std::log(r[1] / r[0])) {}

  /// The integral of f dx from the first point to each, to fourth order. f vanishes at both ends.
  Values running_integral(const Values& f) const {
    Values sum(points);
    for (int i = 2; i < points; ++i) {
      const double next = i + 1 < points ? f[i + 1] : 0;
      sum[i] = sum[i - 1] + step / 24 * (13 * (f[i - 1] + f[i]) - f[i - 2] - next);
    }
    return sum;
  }

  Values r;
  double step;
};

/// A trial orbital, integrated from both ends to the outer turning point.
struct Shot {
  Values y = Values(points);  // normalised
  int nodes = -1;             // of the inner part; -1 if the energy lies below the potential
  double correction = 0;      // to the energy, from the kink where the parts meet
};

Shot shoot(const RadialMesh& mesh, const Values& potential, int l, double energy) {
  const Values& r = mesh.r;
  Values weight(points);  // y / z
  int turn = 0;
  for (int i = 0; i < points; ++i) {
    const double g = (l + 0.5) * (l + 0.5) + r[i] * r[i] * (potential[i] - energy);
    weight[i] = 1 / (1 - mesh.step * mesh.step / 12 * g);
    if (g < 0) turn = std::min(i, points - 3);
  }
  Shot shot;
  if (turn < 2) return shot;
  const auto c = [&](int i) { return 12 * weight[i] - 10; };

  Values& z = shot.y;
  for (int i = 0; i < 2; ++i) {
    z[i] = std::pow(r[i], l + 0.5) * (1 + r[i] * r[i] * potential[i] / (2 * l + 2)) / weight[i];
  }
  shot.nodes = 0;
  for (int i = 1; i < turn; ++i) {
    z[i + 1] = c(i) * z[i] - z[i - 1];
    shot.nodes += (z[i + 1] < 0) != (z[i] < 0) ? 1 : 0;
  }
  int end = turn + 1;  // where the tail has fallen by e^30, or the mesh ends
  for (double decay = 0; end < points - 1 && decay < 30; ++end)
    decay += std::sqrt(std::abs(c(end) - 2));
  for (int i = end - 1; i > turn; --i) z[i] = 1 / (c(i) - z[i + 1]);  // z[i] / z[i - 1]
  for (int i = turn + 1; i < end; ++i) z[i] *= z[i - 1];
  const double kink = z[turn] * (c(turn) * z[turn] - z[turn - 1] - z[turn + 1]);

  double norm = 0;
  for (int i = 0; i < end; ++i) {
    shot.y[i] = weight[i] * z[i];
    norm += mesh.step * r[i] * r[i] * shot.y[i] * shot.y[i];
  }
  for (double& y : shot.y) y *= 1 / std::sqrt(norm);
  shot.correction = kink / (mesh.step * norm);
  return shot;
}

/// Refines `energy`, by bisection until the nodes are right and then by the kink's correction.
Values solve_orbital(const RadialMesh& mesh, const Values& potential, const Shell& shell,
                     double& energy) {
  double low = -2.0 * max_atomic_number * max_atomic_number;
  double high = 10;
  while (true) {
    Shot shot = shoot(mesh, potential, shell.l, energy);
    const int excess = shot.nodes - (shell.n - shell.l - 1);
    const double precision = 1e-10 * std::max(1.0, std::abs(energy));
    (excess > 0 || (excess == 0 && shot.correction < 0) ? high : low) = energy;
    if (excess == 0) energy += shot.correction;
    if ((excess == 0 && std::abs(shot.correction) < precision) || high - low < precision) {
      return std::move(shot.y);
    }
    if (!(low < energy && energy < high)) energy = (low + high) / 2;
  }
}

/// Of the charge 4 pi r^3 n(r) per unit of x.
Values hartree_potential(const RadialMesh& mesh, Values charge) {
  Values potential = mesh.running_integral(charge);
  for (int i = 0; i < points; ++i) charge[i] /= mesh.r[i];
  const Values outer = mesh.running_integral(charge);
  for (int i = 0; i < points; ++i) {
    potential[i] = 2 * (potential[i] / mesh.r[i] + outer.back() - outer[i]);
  }
  return potential;
}

/// A fit to the Thomas-Fermi atom, with one charge left unscreened to bind the outer shells.
Values first_potential(const RadialMesh& mesh, int z) {
  Values potential;
  for (const double r : mesh.r) {
    potential.push_back(-2 / r * (1 + (z - 1) / std::pow(1 + 0.6057 * std::cbrt(z) * r, 2)));
  }
  return potential;
}

}  // namespace

FreeAtom solve_free_atom(int atomic_number) {
  constexpr double mixing = 0.3;  // more lets the 4f shell swing in and out
  const RadialMesh mesh(atomic_number);
  const std::vector<Shell> shells = ground_state(atomic_number);
  Values potential = first_potential(mesh, atomic_number);
  Values levels(shells.size(), -1);

  for (int iteration = 0; iteration < 500; ++iteration) {
    FreeAtom atom{{mesh.r, Values(points)}, {mesh.r, Values(points)}};
    Values charge(points);
    for (int s = 0; s < count(shells); ++s) {
      const Values y = solve_orbital(mesh, potential, shells[s], levels[s]);
      for (int i = 0; i < points; ++i)
        charge[i] += shells[s].electrons * std::pow(mesh.r[i] * y[i], 2);
      atom.energy += shells[s].electrons * levels[s];
    }
    const Values hartree = hartree_potential(mesh, charge);
    double mismatch = 0;
    for (int i = 0; i < points; ++i) {
      const double r = mesh.r[i];
      const double nucleus = -2 * atomic_number / r;
      const double density = charge[i] / (4 * pi * r * r * r);
      const ExchangeCorrelation xc = lda(density);
      const double change = nucleus + hartree[i] + xc.potential - potential[i];
      atom.density.values[i] = r * density;
      atom.coulomb.values[i] = r * (nucleus + hartree[i]);
      atom.energy += mesh.step * charge[i] * (nucleus - potential[i] + hartree[i] / 2 + xc.energy);
      mismatch += mesh.step * charge[i] * std::abs(change);
      potential[i] += mixing * change;
    }
    if (mismatch < 1e-7 * atomic_number) return atom;
  }
  throw std::runtime_error("the free atom with Z = " + std::to_string(atomic_number) +
                           " does not converge");
}

}  // namespace kokkr::detail
