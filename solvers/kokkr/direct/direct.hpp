// Solves the energies of a small cell or cluster without iteration. Each goes whole to one rank,
// whose threads share its k-points.
#pragma once

#include <kokkr/direct/bloch.hpp>
#include <kokkr/green/division.hpp>
#include <kokkr/green/request.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {

class DirectSolver : NoCopy {
 public:
  /// Keeps references to the setting and the division.
  DirectSolver(const Geometry& base, const Setting& setting, const Division& division,
               double cache_bytes);

  /// False if it was stopped, and has saved what there is. Collective.
  bool solve(const Request& request);

  /// See GreenSolver. It needs no screening. Collective.
  std::vector<double> spectral_function(const Potentials& potentials, const Energies& energies,
                                        const std::vector<Vector3>& k_points);

 private:
  /// Of each species, for each l.
  using Scatterers = std::vector<std::vector<Channel>>;
  class PointSolver;

  std::vector<Point> open_points(const Request& request) const;
  std::vector<Scatterers> scatter_all(const Potentials& potentials,
                                      const std::vector<Point>& points) const;

  const Geometry& base_;
  const Setting& setting_;
  const Division& division_;
  Geometry geometry_;
  BlochSolver bloch_;
  // Only where the user asks for screening.
  std::optional<Clusters> clusters_;
  std::optional<ReferenceSystem> reference_;
};

}  // namespace kokkr::detail
