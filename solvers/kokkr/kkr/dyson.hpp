// The values of a batch's Dyson equation, G = G_ref + G_ref dt G with dt = t - t_ref.
//
// With S = sqrt(dt) and a symmetrised G_ref, the source's own block is
//   G_00 = C + B^T A^-1 B,   A = 1 - S G_ref S,   B = S G_ref[:, 0],   C = G_ref[0, 0].
// A is symmetric, and nothing is divided by dt, which may be zero.
#pragma once

#include <map>
#include <vector>

#include <kokkr/kkr/machine.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {

/// Each as [block][L][L']: A's by member and coupling, B's as in its pattern, C's by column of X.
struct DysonValues {
  std::vector<Scalar> a, b, c;
};

class Dyson {
 public:
  /// Solves the scattering of each species at each energy. Keeps references to its arguments.
  Dyson(const GreenProblem& problem, const NeighbourSearch& search, const Reference& reference,
        const Machine& machine);

  /// For each l.
  const std::vector<Channel>& channels(int energy, int species) const {
    return channels_[energy * problem_.species.size() + species];
  }

  /// Member m is the energy `first_energy` + m. Members past the last energy get B = 0.
  DysonValues values(const Batch& batch, int first_energy);

 private:
  void solve_clusters(const Batch& batch, int first_energy, int members);
  std::vector<Scalar> root_of_dt(const Coupling::End& end, int energy) const;
  std::vector<Scalar> symmetrised_green(const Coupling& coupling, int energy) const;

  const GreenProblem& problem_;
  const Reference& reference_;
  const Machine& machine_;
  std::vector<std::vector<Channel>> channels_;
  std::map<std::pair<int, int>, std::vector<Scalar>> clusters_;  // by energy and kind
  double cluster_bytes_ = 0;
};

}  // namespace kokkr::detail
