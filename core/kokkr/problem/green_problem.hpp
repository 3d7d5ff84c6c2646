// All that an input of `kokkr green` describes. The solver sees its parts, and never the whole.
#pragma once

#include <map>

#include <kokkr/problem/energies.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {

struct GreenProblem {
  Structure structure;
  GreenOptions options;
  Potentials potentials;
  Energies energies;
  std::optional<Contour> contour;  // which then gives the energies

  /// The k-points of a spectral function, in reciprocal cell vectors.
  std::vector<Vector3> band_path;

  // For those who are told of it.
  std::vector<int> band_corners;         // places in the path
  std::vector<std::string> band_labels;  // of these
  std::optional<double> fermi_level;     // that came with the potentials; a contour has its own
  bool relative_to_fermi = false;        // the input and the table count from it
  std::optional<Structure> given_cell;   // without its sites; `structure` may end at a vacuum
  std::map<std::string, std::string> origins;  // of the potential of each name

  double energy_zero() const { return relative_to_fermi ? fermi_level.value_or(0) : 0; }
};

}  // namespace kokkr::detail
