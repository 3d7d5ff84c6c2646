// What `kokkr states` and `kokkr propagate` take and give, as the files and the solvers exchange
// it.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <vector>

#include <kokkr/base/method.hpp>
#include <kokkr/field/field.hpp>

namespace kokkr::detail {

/// Hartwigsen, Goedecker and Hutter's Gaussian projectors of one l: Phys. Rev. B 58, 3641 (1998),
/// doi:10.1103/PhysRevB.58.3641.
struct ProjectorShell {
  int l;
  double radius;
  std::vector<std::vector<double>> strength;  // symmetric, with a row for each radial function

  int orientations() const { return 2 * l + 1; }
  int size() const { return count(strength) * orientations(); }

  /// Normalised; `index` counts from 0.
  double radial(int index, double r) const {
    const int power = l + 2 * index;
    const double x = r / radius;
    return std::pow(x, power) * std::exp(-x * x / 2) *
           std::sqrt(2 / (std::pow(radius, 3) * std::tgamma(power + 1.5)));
  }

  /// 4 pi times the integral of r^2 radial(r) j_l(q r).
  double form_factor(int index, double q) const {
    const double x = q * radius;
    return 4 * std::pow(pi * radius, 1.5) / std::sqrt(std::tgamma(l + 2 * index + 1.5)) *
           std::pow(x, l) * std::exp(-x * x / 2) * laguerre(index, x * x);
  }

 private:
  /// 2^n n! L_n^(l + 1/2)(square / 2)
  double laguerre(int n, double square) const {
    if (n <= 0) return 1;
    return (4 * n + 2 * l - 1 - square) * laguerre(n - 1, square) -
           2 * (n - 1) * (2 * n + 2 * l - 1) * laguerre(n - 2, square);
  }
};

/// H = -laplace + V + the projectors, with V on a grid, and the basis for it.
struct HamiltonianProblem {
  enum class Kind { grid, plane_waves, wavelets };

  Field potential;
  std::map<int, std::vector<ProjectorShell>> projectors = {};  // by atomic number
  bool periodic = true;  // or else states vanish outside the domain
  int order = 8;         // of the differences
  Enclosure domain = {};
  Kind kind = Kind::grid;
  double cutoff = 0;                   // of the plane waves
  std::optional<Enclosure> fine = {};  // where there are wavelets
};

struct StatesProblem {
  HamiltonianProblem hamiltonian;
  int count = 1;
  std::vector<Vector3> k_points{{0, 0, 0}};  // in reciprocal cell vectors
  EigenMethod method = EigenMethod::davidson;
  double tolerance = 1e-7;
  int max_iterations = 500;
  double occupation = 1;
  bool keep_orbitals = false;
};

/// Times are in hbar / Ry.
struct Propagation {
  enum class Exponential { taylor, lanczos };

  Exponential method = Exponential::taylor;
  double time_step = 0;
  int steps = 0;
  int order = 4;             // Taylor's
  double tolerance = 1e-10;  // Lanczos', for one step
  Vector3 kick{0, 0, 0};
  std::optional<double> max_energy;  // of the spectrum
};

/// What `kokkr states` and `kokkr propagate` give.
struct StatesResults {
  std::vector<double> eigenvalues, residuals;  // [k][state]
  std::vector<Outcome> status;                 // [k]
  int iterations = 0;
  double applications = 0;
  int points = 0;  // of the largest basis
  bool streamed = false;

  // On the whole box.
  std::vector<double> density;   // per Bohr^3, as a mean over the k-points
  std::vector<Scalar> orbitals;  // [k][state][point], on the root, if they are kept

  Outcome worst() const { return *std::max_element(status.begin(), status.end()); }
};

/// Sums over the occupied states, from the moment after the kick on.
struct Trajectory {
  std::vector<double> times, norms;  // the mean of the squared norms
  std::vector<Vector3> dipoles;      // of the position, without a charge
  std::array<double, 2> energies{};  // at the first and the last time
  double applications = 0;
  bool streamed = false;

  /// Oscillator strength per Ry, along the kick.
  std::vector<double> spectrum_energies, spectrum;
  /// Its integral, as far as the time step resolves it. The sum rule makes that the electrons.
  std::optional<double> strength;
};

}  // namespace kokkr::detail
