// Solves the Dyson equation G = g + g t G of many dense systems at once, on the device: screening
// clusters, and the k-points of a cell. It also builds their g, which is too large to be sent.
#pragma once

#include <memory>
#include <vector>

#include <kokkr/block/plan_options.hpp>
#include <kokkr/math/vector3.hpp>

namespace kokkr::detail {

struct DenseSites {
  std::vector<Vector3> positions;
  std::vector<Scalar> t;  // [site][L]
};

/// Its t may end early, where the sites scatter nothing.
struct DenseCluster : DenseSites {
  Scalar wave_number;
};

/// With what a LatticeSum adds in real space, which is the same at every k.
struct DenseCell : DenseSites {
  Scalar wave_number;
  std::vector<int> start;      // of the images of each [column][row], and their end
  std::vector<Vector3> cells;  // their translations
  std::vector<Scalar> waves;   // [image][L'']
};

/// One k, in reciprocal cell vectors, and the plane waves that the LatticeSum adds there.
struct DensePoint {
  struct PlaneWave {
    Vector3 vector;
    Scalar weight;
  };
  Vector3 k;
  std::vector<PlaneWave> plane_waves;
};

struct DenseBlocks {
  /// Nothing is pivoted, which is safe away from the real axis. Where it has cost digits, the
  /// caller turns to LAPACK.
  bool holds(int system) const { return residuals[system] <= 1e-11; }

  Scalar* values;                 // [system][site][L][L'], until the solver's next call
  std::vector<double> residuals;  // of one column of each system
};

class DenseSolver {
 public:
  virtual ~DenseSolver() = default;

  /// How many it takes in one call; 0 if not even one fits its memory.
  virtual int most_clusters(int lmax, int sites) const = 0;
  virtual int most_points(int lmax, int sites, double plane_waves) const = 0;

  /// The blocks from each cluster's first site to all. The clusters have equally many positions.
  /// The values also last through the next call of this.
  virtual DenseBlocks first_columns(int lmax, const std::vector<DenseCluster>& clusters) = 0;

  /// For the following calls of `own_blocks`.
  virtual void set_cell(int lmax, const DenseCell& cell) = 0;

  /// The blocks on the diagonal.
  virtual DenseBlocks own_blocks(const std::vector<DensePoint>& points) = 0;
};

/// On Kokkos' default execution space, beside whatever else runs there. It takes up to so many
/// bytes when it is first used, and keeps them. A single system may take up to `spare_bytes`, so
/// that a limit on the memory changes no result.
std::unique_ptr<DenseSolver> make_dense_solver(double bytes, double spare_bytes, Tile tile);

}  // namespace kokkr::detail
