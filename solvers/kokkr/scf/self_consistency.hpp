// From a structure alone to its self-consistent potentials, energy and moments, in the
// atomic-sphere approximation.
//
//   kokkr::SelfConsistency iron(kokkr::make_structure({kokkr::Lattice::bcc, 5.4}),
//   kokkr::atoms_of({"Fe"})); const kokkr::ScfResults results = iron.solve();
#pragma once

#include <kokkr/green/plan.hpp>
#include <kokkr/problem/scf_options.hpp>
#include <kokkr/problem/scf_results.hpp>

namespace kokkr {

/// Holds all that depends on the geometry alone. Kokkos, errors and ranks are as for a GreenPlan.
class SelfConsistency {
 public:
  /// Is told of each iteration. An exception ends the call.
  using Observer = std::function<void(const ScfIteration&)>;

  /// Each species needs its atomic number, and a potential to start from. `fill_space` adds empty
  /// spheres and chooses the radii that are 0.
  SelfConsistency(Structure structure, Potentials species, const ScfOptions& options = {},
                  const Execution& execution = {});
  SelfConsistency(SelfConsistency&& other) noexcept;
  SelfConsistency& operator=(SelfConsistency&& other) noexcept;
  ~SelfConsistency();

  /// If it does not converge it throws nothing: see the results.
  ScfResults solve(const Observer& observer = {});

  /// Starts from a result for the same structure, for a slightly changed one, or for one that this
  /// one repeats.
  ScfResults solve(const ScfResults& earlier, const Observer& observer = {});

  /// Of a magnet, for all pairs of atoms up to this distance in Bohr.
  ExchangeCouplings exchange(const ScfResults& results, double radius);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kokkr
