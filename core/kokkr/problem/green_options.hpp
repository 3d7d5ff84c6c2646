// How the Green function of a structure is to be computed. docs/input.md explains each member under
// its key. Energies are in Rydberg and lengths in Bohr.
#pragma once

#include <optional>

#include <kokkr/base/method.hpp>
#include <kokkr/material/structure.hpp>

namespace kokkr {

/// The reference system: a repulsive barrier on every site. With none of these set, kokkr chooses
/// them, or does without.
struct Screening {
  std::optional<double> barrier;         ///< 0 means none: all pairs in a zone are coupled
  std::optional<double> barrier_radius;  ///< by default half of each site's nearest distance
  std::optional<int> cluster_sites;
  /// Hard spheres whose radii are fitted to the structure, in place of barriers of one height and
  /// radius. By default where none of the three above is given.
  std::optional<bool> fitted_barriers = {};

  double height() const { return barrier.value_or(8); }
  bool is_off() const { return height() == 0; }
  bool is_given() const { return barrier || barrier_radius || cluster_sites; }
  bool is_fitted() const { return fitted_barriers.value_or(!is_given()); }
};

/// What electrons meet at the rim of a zone.
enum class Wall { absorbing, hard };

/// The number of k-points along each reciprocal vector.
using KMesh = std::array<int, 3>;

inline int size_of(const KMesh& mesh) { return mesh[0] * mesh[1] * mesh[2]; }

struct GreenOptions {
  std::vector<int> sources;  ///< the sites to solve for; empty means all but the fringe

  int lmax = 3;
  Screening screening;
  // Each of these three overrules those before it. With none, kokkr chooses for each energy.
  std::optional<int> zone_sites;
  std::optional<double> zone_radius;
  std::vector<KMesh> k_meshes;  ///< one for all energies, or one for each

  Method method = Method::automatic;
  double accuracy = 1e-7;
  std::optional<double> tolerance;  ///< in place of accuracy
  int max_iterations = 10000;

  bool keep_green = true;      ///< whether the results hold the sources' own blocks
  int off_diagonal_sites = 0;  ///< the nearest neighbours of each source, whose blocks are wanted

  /// Of what zone, mesh and cluster may change together: this part of a site's density of states,
  /// and half as many electrons of a contour. By default 0.01, which binds only if kokkr chooses
  /// the zone or the mesh.
  std::optional<double> precision;
  Wall wall = Wall::absorbing;

  double wanted_precision() const { return precision.value_or(0.01); }
  bool has_zone() const { return zone_sites || zone_radius; }
  int block_size() const { return (lmax + 1) * (lmax + 1); }
  int block_elements() const { return block_size() * block_size(); }
  bool sums_k_points() const { return !k_meshes.empty(); }
  const KMesh& k_mesh(int energy) const { return k_meshes[k_meshes.size() == 1 ? 0 : energy]; }
};

namespace detail {

/// With the sources listed. Throws an InputError unless the options suit the structure.
GreenOptions validated(GreenOptions options, const Structure& structure);

}  // namespace detail
}  // namespace kokkr
