// Green functions, densities of states and charges, by the screened KKR method.
//
//   kokkr::GreenPlan plan(structure, options);
//   for (...) {
//     const kokkr::GreenResults results = plan.solve(potentials, contour);
//     potentials = next(potentials, results.density);
//   }
#pragma once

#include <functional>
#include <memory>

#include <kokkr/base/error.hpp>
#include <kokkr/block/plan_options.hpp>
#include <kokkr/problem/green_results.hpp>
#include <kokkr/problem/spheres.hpp>

namespace kokkr {

namespace detail {
class Communicator;
}  // namespace detail

/// Where and how a plan runs. None of it changes a result beyond the accuracy asked for.
struct Execution {
  /// From ranks_of in <kokkr/parallel/mpi.hpp>; by default this process alone.
  std::shared_ptr<detail::Communicator> ranks;
  /// Of ranks, to which energies, spins and k-points are dealt. 0 takes what suits a contour.
  int groups = 0;
  /// The most bytes that a rank's batches take of its GPU or CPU; by default what is free.
  std::optional<double> memory;
  /// Of the host's memory, for the shapes of batches and for the reference system, which later
  /// calls then reuse. By default a tenth of the rank's share of what is free.
  std::optional<double> cache_bytes;
  Tile tile = Tile::automatic;
  bool cpu_helps = false;  ///< beside a GPU, half the cores take batches too
  /// Is given the part of this rank's work that is done, from 0 to 1. An exception ends the call.
  std::function<void(double)> progress;
};

/// What this rank has done since its plan was made.
struct GreenEffort {
  double flops = 0, helper_flops = 0;  ///< the first includes the second, which is of cpu_helps
  int batches = 0;
  // A call adds to these only what it finds no room or no reason to have kept.
  double zones = 0;            ///< searched for
  double planned_batches = 0;  ///< whose shapes were worked out
  double solved_clusters = 0;  ///< of the reference system, each at one energy
};

/// Holds all that depends on geometry alone: neighbours, clusters, zones, the division over ranks,
/// the shapes of the batches, and their workspace. It runs in Kokkos' default execution space, and
/// must be gone before Kokkos ends.
///
/// Wrong arguments throw an InputError, in the words that `kokkr green` has for the same value in
/// its input. Too little memory throws a ResourceError. With several ranks every call is
/// collective, takes the same arguments on all, and fails on all if it fails on one.
class GreenPlan {
 public:
  explicit GreenPlan(Structure structure, GreenOptions options = {},
                     const Execution& execution = {});
  GreenPlan(GreenPlan&& other) noexcept;
  GreenPlan& operator=(GreenPlan&& other) noexcept;
  ~GreenPlan();

  /// A call depends on no earlier one. If it does not converge it throws nothing: see the results.
  GreenResults solve(const Potentials& potentials, const Energies& energies);

  /// With the contour's `electrons`, it searches for the Fermi level.
  GreenResults solve(const Potentials& potentials, const Contour& contour);

  /// The species whose potentials this rank must have: those of its own atoms. Of the others it
  /// needs only the name, the radius and the atomic number, and an OverlappingAtom if they have
  /// one.
  const std::vector<int>& own_species() const;

  /// The potentials as `solve` uses them, with this rank's overlapping atoms made into tables and
  /// those of other ranks dropped.
  Potentials own_potentials(Potentials potentials) const;

  const GreenEffort& effort() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kokkr
