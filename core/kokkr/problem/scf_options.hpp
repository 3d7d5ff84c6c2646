// What a self-consistent calculation is asked for. docs/scf.md explains each member under its key.
#pragma once

#include <map>
#include <string>

#include <kokkr/problem/green_options.hpp>
#include <kokkr/problem/spheres.hpp>

namespace kokkr {

struct ScfOptions {
  GreenOptions green;  ///< its sources and outputs are not used
  std::string functional = "lda";
  double temperature = 800;
  double tolerance = 1e-6;  ///< on the rms change of the potential, in Ry
  int max_iterations = 200;
  std::optional<int> spins;  ///< by default two if any atom has a moment
  /// At the start, in Bohr magnetons, by the species' name. Magnetic elements have a default.
  std::map<std::string, double> moments;
  EmptySpheres empty_spheres = EmptySpheres::in_holes_and_on_surfaces;
};

/// A species for each chemical symbol, which starts from overlapping atoms. "empty" has no nucleus.
Potentials atoms_of(const std::vector<std::string>& symbols);

namespace detail {

/// The moment with which a species starts, unless its potentials have two spins already.
double first_moment(const ScfOptions& options, const Species& species);

/// With the spins settled. Throws an InputError unless the options suit these spheres, which must
/// have their radii.
ScfOptions validated(ScfOptions options, const Structure& structure, const Potentials& potentials);

}  // namespace detail
}  // namespace kokkr
