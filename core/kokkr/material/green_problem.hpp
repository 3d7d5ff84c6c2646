// What a Green-function calculation takes and gives, as the files and the solver exchange it.
// Energies are in Rydberg and lengths in Bohr.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <kokkr/base/method.hpp>
#include <kokkr/base/numbers.hpp>
#include <kokkr/material/radial.hpp>
#include <kokkr/material/structure.hpp>

namespace kokkr::detail {

struct SquareWell {
  double height;  // a barrier if positive
};

/// To be built by Mattheiss' construction.
struct OverlappingAtom {
  int atomic_number;
};

struct Species {
  std::string name;
  std::variant<SquareWell, RadialTable, OverlappingAtom> potential;  // the table holds r V(r)
  double radius;                                                     // beyond which V = 0
};

struct Screening {
  double barrier = 8;                    // 0 means none: all pairs in a zone are coupled
  std::optional<double> barrier_radius;  // by default half of each site's nearest distance
  std::optional<int> cluster_sites;      // by default the fewest whole shells that hold 13
};

struct GreenProblem {
  Structure structure;
  std::vector<Species> species;
  std::vector<int> sources;
  std::vector<Scalar> energies;

  int lmax = 3;
  Screening screening;
  int zone_sites = 1000;
  std::optional<double> zone_radius;  // in place of zone_sites

  Method method = Method::automatic;
  double accuracy = 1e-7;
  std::optional<double> tolerance;  // in place of accuracy
  int max_iterations = 10000;
  bool keep_green = true;

  int block_size() const { return (lmax + 1) * (lmax + 1); }
};

/// Arrays are indexed [energy][source], and then as noted.
struct GreenResult {
  std::vector<Scalar> green;  // [L][L'], if kept
  std::vector<double> dos;    // [l], states per Ry for both spins
  std::vector<double> residual, error_estimate;
  std::vector<int> applications;
  std::vector<Outcome> status;

  std::vector<Scalar> phase_shifts;  // [energy][species][l]
  std::vector<int> zone_sites;       // [source]
  double flops = 0;
};

}  // namespace kokkr::detail
