// The states of one atomic sphere at real energies. With M = 1 + (E - V) / c^2 and P = r R,
//   P' = M Q + P / r,   Q' = -Q / r + (l (l + 1) / (M r^2) + V - E) P,
// and a state's density is u = P^2 + Q^2 / c^2.
//
// Koelling and Harmon, J. Phys. C 10, 3107 (1977), doi:10.1088/0022-3719/10/16/019.
#pragma once

#include <array>

#include <kokkr/material/sphere_mesh.hpp>

namespace kokkr::detail {

inline constexpr double speed_of_light = 274.0720442;

/// For l = 0 to 3, how many shells are core states.
using CoreShells = std::array<int, 4>;

/// Those of `core_electrons`.
CoreShells usual_core(int atomic_number);

int electrons_in(const CoreShells& core);

class SphereStates {
 public:
  /// `potential` is V + 2 Z / r. Keeps a reference to the mesh.
  SphereStates(const SphereMesh& mesh, const Radial& potential, int z, bool relativistic);

  struct Level {
    double energy;
    Radial density;  // of one electron within the sphere
  };

  /// It joins a wave that decays as if V were 0 outside.
  Level core_level(int l, int nodes) const;

  /// The density of the regular solution, for one electron within the sphere.
  Radial shape(int l, double energy) const;

  /// Wigner and Seitz' brackets of a band: where its slope vanishes at the surface, and where it
  /// vanishes itself.
  struct Edge {
    static Edge bottom(int l, int nodes) { return {l, 2 * nodes + 1}; }
    static Edge top(int l, int nodes) { return {l, 2 * nodes + 2}; }

    int l, turns;
  };

  /// To 1e-4 Ry, from -8 to 8.
  std::vector<double> band_edges(const std::vector<Edge>& edges) const;

 private:
  struct Pair {
    double p, q;
  };

  /// Of waves that advance together, and fill vector registers.
  static constexpr int lanes = 8;
  template <class T>
  using Lanes = std::array<T, lanes>;

  struct Shot {
    Radial density;
    int nodes = 0;
    double correction = 0;  // to the energy
  };

  Shot shoot(int l, double energy) const;
  Pair at_origin(int l, double energy) const;
  Pair advance(const Pair& from, int l, double energy, int step, int steps) const;
  double mass_times_r(int at, double energy) const;
  Radial density_of(const std::vector<Pair>& wave) const;
  Lanes<int> turns_below(const Lanes<int>& l, const Lanes<double>& energies) const;

  const SphereMesh& mesh_;
  int z_;
  double over_c2_, step_ = SphereMesh::step();
  std::vector<double> r_, rv_;  // at each half step, from well within the mesh
};

}  // namespace kokkr::detail
