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

  std::vector<Vector3>
      band_path;  // the k-points of a spectral function, in reciprocal cell vectors

  // For those who are told of it.
  std::optional<double> energy_zero;           // the Fermi level, if tables and plots count from it
  std::optional<Structure> given_cell;         // without its sites; `structure` may end at a vacuum
  std::map<std::string, std::string> origins;  // of the potential of each name
};

}  // namespace kokkr::detail
