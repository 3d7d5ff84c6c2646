// The rotations that map a structure onto itself, from spglib, and the k-points that they leave.
#pragma once

#include <kokkr/material/structure.hpp>

namespace kokkr::detail {

struct Rotation {
  std::array<Translation, 3> axes;  // what becomes of each cell vector
  std::vector<int> sites;           // and of each site, with the shift that goes with it

  Vector3 operator()(const Structure& structure, const Vector3& vector) const;
};

Rotation no_rotation(const Structure& structure);

/// Each once. Sites of different species differ. A build without spglib finds just `no_rotation`.
std::vector<Rotation> find_rotations(const Structure& structure);

struct KPoint {
  Vector3 k{0, 0, 0};  // in reciprocal cell vectors
  double weight = 1;
};

/// Whether it maps the mesh of so many points along each axis onto itself.
bool keeps_mesh(const Rotation& rotation, const std::array<int, 3>& mesh);

/// One of each set of points that the rotations, and with `reverses` also k to -k, make equal. The
/// mesh is centred on Gamma, and they must all keep it.
std::vector<KPoint> irreducible_points(const std::array<int, 3>& mesh,
                                       const std::vector<Rotation>& rotations, bool reverses);

}  // namespace kokkr::detail
