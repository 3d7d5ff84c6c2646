// The sizes by which the solvers plan their work. The model predicts from the same figures.
#pragma once

#include <algorithm>

#include <kokkr/base/method.hpp>
#include <kokkr/block/schedule.hpp>

namespace kokkr::detail {

/// X, five vectors of the recurrence, and one for the checks.
inline constexpr int solver_vectors = 7;

/// While the recurrences run in single precision, X and the vector for the checks have six of half
/// the size beside them, and A a copy. Padding can make that half two thirds.
inline constexpr int rounding_vectors = 5;
inline constexpr double rounded_share = 0.5, most_rounded_share = 2.0 / 3;

/// Of a solve's applications, about so many are checks, and never rounded.
inline constexpr double usual_checks = 3;

/// The device's memory for one block of X with `pairs` products: in all vectors, in the wall, in
/// the partial sums and in the plan. `stored_bytes` is that of the block itself, padding included.
constexpr double solver_bytes(double stored_bytes, int columns, double pairs) {
  return (solver_vectors + 1.0 / columns) * stored_bytes + pairs * sizeof(Pair) +
         static_cast<double>(sizeof(double) * max_sums * columns + sizeof(Task) + 2 * sizeof(int));
}

/// The vectors that are read and written for each application of A; see sqmr.cpp and tfqmr.cpp.
struct VectorTraffic {
  double reads, writes;
};

constexpr VectorTraffic traffic_of(Method method) {
  return method == Method::tfqmr ? VectorTraffic{4.5, 3.5} : VectorTraffic{6, 3.5};
}

/// A GPU solves so many batches at once, each in a *lane* with a thread of its own. While the host
/// judges one, the other keeps the GPU busy.
inline constexpr int most_lanes = 2;

/// Beside those on a GPU: one that is ready, and one that is being loaded.
inline constexpr int waiting_batches = 2;

/// Of the pinned buffer through which blocks go to a GPU.
inline constexpr std::size_t staged_bytes = 1 << 26;

/// The leak of a cluster is measured at the next whole shells that hold so many.
inline constexpr int sites_outside = 12;

/// Of a cluster that LAPACK solves: its g, and the factors.
constexpr double host_cluster_bytes(int block_size, double sites) {
  return 16.0 * block_size * block_size * sites * (2 * (sites + sites_outside));
}

/// Barriers are fitted on so many clusters, and watched at so many sites outside each.
inline constexpr int sample_clusters = 3, watched_sites = 24;

/// Larger clusters take the barriers of these, since their own fit would be dear and gain little.
constexpr int most_fitted_sites(int block_size) { return std::max(19, 720 / block_size); }

/// Of that fit: each sample's g, and the factors of one.
constexpr double fitting_bytes(int block_size, double cluster) {
  const double sites = std::min<double>(cluster, most_fitted_sites(block_size));
  return (sample_clusters + 1) * 16.0 * block_size * block_size * sites * (sites + watched_sites);
}

/// Of one k-point in a DenseSolver: its blocks twice, its waves, and the tables of its plane waves.
constexpr double device_point_bytes(double stored_bytes, int lmax, double sites,
                                    double plane_waves) {
  const double waves = (2 * lmax + 1) * (2 * lmax + 1);
  return sites * (sites + 1) * (2 * stored_bytes + 16 * waves + 2 * sizeof(Pair)) +
         plane_waves * (16 * sites + 8 * waves + 100);
}

/// Of one cluster there: a triangle of those, and two columns.
constexpr double device_cluster_bytes(double stored_bytes, int lmax, double sites) {
  return device_point_bytes(stored_bytes, lmax, sites, 0) / 2 + 2 * sites * stored_bytes;
}

/// As many as fit the `bytes`, but no more than keep a GPU busy.
constexpr int dense_systems(double bytes, double each, int sites) {
  constexpr double ample_sites = 12000;
  constexpr double ample_systems = 300;  // some kernels give each system one team
  constexpr double ample_bytes = 8e9;
  const double ample = std::min(std::max(ample_sites / sites, ample_systems), ample_bytes / each);
  return static_cast<int>(std::min(bytes / each, std::max(1.0, ample)));
}

/// On the host while a batch is planned, for each block of A.
inline constexpr double planning_bytes_per_link = 130;

/// In which ranks build and exchange the operator's rows.
inline constexpr int max_rounds = 32;

/// Of the results that one rank puts together at a time, unless one energy has more.
inline constexpr double slab_bytes = 64e6;

/// Of the results that wait for a checkpoint.
inline constexpr double most_unsaved_bytes = 1 << 27;

/// A kill costs a twentieth of the seconds so far.
inline double checkpoint_interval(double seconds) { return std::clamp(0.05 * seconds, 5.0, 600.0); }

}  // namespace kokkr::detail
