// The independent parts of a calculation, its *points*: each spin at each energy, and with a mesh
// each run of a few k-points.
#pragma once

#include <map>

#include <kokkr/kkr/geometry.hpp>
#include <kokkr/material/symmetry.hpp>
#include <kokkr/problem/records.hpp>

namespace kokkr::detail {

struct Point {
  int spin, energy;
  Scalar value;          // of that energy
  int first_k, k_count;  // one, where there is no mesh
  double cost;           // of one source, roughly in proportion to its iterations
};

/// A guess. Iterations grow with the distance that a wave travels, until the zone limits it.
double iteration_cost(Scalar energy);

/// By spin, then energy, then k.
class Points {
 public:
  /// Of the `chosen` energies, which ascend, or of all. Keeps a reference to the geometry.
  Points(const Geometry& geometry, int spins, const Energies& energies,
         std::vector<int> chosen = {});

  int size() const { return count(points_); }
  const Point& operator[](int point) const { return points_[point]; }

  /// The one that a record is of, or -1.
  int find(const Record& record) const;

  std::vector<KPoint> k_points(int point) const;

 private:
  const GreenOptions& options_;
  std::map<KMesh, std::vector<KPoint>> meshes_;
  std::vector<Point> points_;
};

/// Of any point.
int most_k_points(const GreenOptions& options, int sites);

/// The rows of the operator for each atom. A Bloch wave and its reverse, k and -k, are solved at
/// once, as an even (cosine) and an odd (sine) part. That keeps the matrix symmetric. Without a
/// mesh, or where all k equal -k, there is no odd part.
int parities(const GreenOptions& options);

}  // namespace kokkr::detail
