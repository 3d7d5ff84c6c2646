// The complex energies at which a Green function is wanted, in Rydberg.
#pragma once

#include <array>
#include <complex>
#include <optional>
#include <vector>

#include <kokkr/problem/green_options.hpp>

namespace kokkr {

struct Energies {
  std::vector<std::complex<double>> points;  ///< with Im E >= 0, and not zero
  /// Of an integral over the occupied states, one for each point. With them the results have
  /// charges and densities.
  std::vector<std::complex<double>> weights = {};
  double fermi = 0;  ///< of that integral

  int size() const { return static_cast<int>(points.size()); }
  bool is_contour() const { return !weights.empty(); }
};

/// Equally spaced energies, both ends included, at Im E = `broadening`.
Energies energy_line(double from, double to, int count, double broadening);

inline constexpr double boltzmann = 6.333659e-6;  ///< Ry per K

/// The path on which the occupied states are summed, at a finite temperature. It needs the Fermi
/// level, or the number of electrons from which to find it.
struct Contour {
  std::optional<double> bottom = {};     ///< by default in the gap above the core states
  std::optional<double> fermi = {};      ///< with `electrons`, a first guess
  std::optional<double> electrons = {};  ///< of all sources, in and between their spheres
  double temperature = 800;
  /// Upwards, across, and through the Fermi edge. Here and in `poles`, 0 takes what suits.
  std::array<int, 3> points{};
  int poles = 0;

  /// This far below the Fermi level, all states count as full.
  double edge() const { return 30 * boltzmann * temperature; }
  double first_fermi() const {
    return fermi.value_or(std::max(0.6, bottom.value_or(0) + edge() + 0.3));
  }
};

namespace detail {

inline constexpr int max_energies = 1000000;

struct EnergyLine {
  double from = 0, to = 0, broadening = 0;
  std::optional<int> count = {};  // by default enough for a smooth curve

  Energies energies() const;
};

/// For a first look at the states from a contour's bottom to somewhat above its Fermi level.
inline EnergyLine valence_line(double bottom, double fermi) { return {bottom, fermi + 0.35, 0.02}; }

/// Each throws an InputError unless the energies suit the options.
void validate(const Energies& energies, const GreenOptions& options);
void validate(const Contour& contour, const GreenOptions& options);

}  // namespace detail
}  // namespace kokkr
