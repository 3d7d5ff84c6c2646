// How each energy is solved, as far as the user leaves that open. The choice depends on the problem
// alone: not on the machine, the ranks, or a symmetry that a tiny displacement would break.
#pragma once

#include <map>
#include <numeric>

#include <kokkr/green/precision.hpp>

namespace kokkr::detail {

struct Choice {
  bool direct = false;  // by factorising the cell's matrix, on meshes that grow until they agree
  int cluster_sites = 0, zone_sites = 0;  // of an iteration; 0 where they are the user's business
  OwnSizes own = {};

  /// As if all had this one's sizes.
  Choice of_source(int source) const {
    return {direct, own.cluster(source, cluster_sites), own.zone(source, zone_sites)};
  }

  double mean_zone() const {
    return own.zones.empty()
               ? zone_sites
               : std::accumulate(own.zones.begin(), own.zones.end(), 0.0) / count(own.zones);
  }

  auto key() const { return std::tie(direct, cluster_sites, zone_sites, own.zones, own.clusters); }
  bool operator<(const Choice& other) const { return key() < other.key(); }
};

/// The cheapest that is likely to do, for an error of `share` times the density of states.
Choice first_choice(const Geometry& geometry, int energy, Scalar value, double share);

/// Those of all energies, each with the energies that it is for.
using Choices = std::map<Choice, std::vector<int>>;
Choices first_choices(const Geometry& geometry, const Energies& energies,
                      const Precision& precision);

/// How finely a call solves. A series of calls with the same number of energies, and with
/// potentials that change little, hands it on. Each then starts where the last has ended, and never
/// steps back.
struct Refinement {
  double precision, accuracy;
  /// If not, the results are smooth in the potentials, and a direct solve estimates no error.
  bool refines = true;
  // For each energy, or none at first.
  std::vector<Choice> choices = {};
  std::vector<int> k_points = {};  // of a direct solve
};

/// For errors that are so many times what is allowed. Nothing if there is no larger choice, or if
/// even the largest would be far from enough.
std::optional<Choice> next_choice(const Geometry& geometry, Choice choice, Scalar energy,
                                  double zone_excess, double cluster_excess);

/// The geometry's options, with the choice filled in.
GreenOptions with_choice(const Geometry& geometry, const Choice& choice);

/// The same for the first choice of an iteration, for those who need one linear system.
GreenOptions as_iteration(const Geometry& geometry, Scalar energy);

/// The meshes of a direct solve, from coarse to fine. Without a mesh to compare with there is one.
std::vector<KMesh> meshes_to_try(const Geometry& geometry, int energy, Scalar value,
                                 const Refinement& refinement);

/// Above zero, and good only for comparing the energies of one call.
double likely_effort(const Geometry& geometry, const Choice& choice, Scalar energy);

}  // namespace kokkr::detail
