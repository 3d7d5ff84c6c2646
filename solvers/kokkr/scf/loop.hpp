// What stands behind a SelfConsistency, and is called directly by those who checkpoint their work.
//
// The first iterations are rough: small zones or meshes, and loose solves. Once the potential is
// near, one iteration finds the zones and meshes that the precision needs. These then stay, so that
// the residual can fall smoothly, and the last iterations check them again.
#pragma once

#include <kokkr/kkr/contour.hpp>
#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/scf_results.hpp>
#include <kokkr/problem/scf_state.hpp>
#include <kokkr/scf/mixer.hpp>

namespace kokkr::detail {

/// What a loop holds for each sphere and spin, with a full history of the mixer.
inline constexpr double sphere_bytes = 45e3;

/// All functions but the accessors are collective.
class ScfLoop : NoCopy {
 public:
  /// The structure and its species have been through `fill_space`.
  ScfLoop(Structure structure, Potentials species, const ScfOptions& options, Setting setting);

  /// Begins anew; see start.hpp.
  void start(const ScfResults* earlier);

  /// Leaves out the rough iterations, and tells what the next one solves. It has the potentials of
  /// this rank's spheres.
  GreenProblem skip_to_precise();

  /// Goes on, in place of a start. The state has the rows of `own_spheres`.
  void restore(const ScfState& state);
  /// It is good until the loop changes.
  ScfState state() const;
  std::vector<int> own_spheres() const { return cell_.solver.reported_sources(); }

  /// The store holds no records but those of this iteration. False if it was stopped.
  bool iterate(RecordStore& store);

  const std::vector<ScfIteration>& history() const { return history_; }

  /// They are there once the last iteration is done.
  const std::optional<ScfResults>& results() const { return results_; }

  /// Identifies the iteration that comes next.
  double fingerprint() const;

  const Cell& cell() const { return cell_; }

 private:
  Contour span() const { return {window_.bottom, {}, {}, cell_.options.temperature}; }
  void lay_out_contour(double precision);
  void judge(const CellDensity& density, const OutputPotential& output,
             const Potentials& potentials);
  void plan_next(const CellDensity& density, const OutputPotential& output);

  /// Shows each number of the state to `visit`, and each list to `resize` before its entries.
  template <class Self, class Visit, class Resize>
  static void visit_common(Self& loop, const Visit& visit, const Resize& resize);

  Structure given_structure_;
  Potentials given_species_;
  Cell cell_;
  Functional functional_;

  Trial input_;
  ValenceWindow window_;
  ArcContour contour_;
  Refinement refinement_{};
  Mixer mixer_;
  double last_choices_ = 0;  // a sum that changes with any zone, mesh or cluster
  std::vector<ScfIteration> history_;
  std::optional<ScfResults> results_;
};

}  // namespace kokkr::detail
