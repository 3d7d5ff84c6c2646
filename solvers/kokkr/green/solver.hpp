// What stands behind a GreenPlan, and is called directly by those who checkpoint their work or
// stream their results. A calculation has two halves: `solve` fills a store with records, and
// `collect` turns those into observables.
#pragma once

#include <kokkr/direct/direct.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/green/observables.hpp>
#include <kokkr/iterative/stage.hpp>
#include <kokkr/kkr/interstitial.hpp>

namespace kokkr::detail {

/// The work for which the ranks are balanced. Any other may follow.
struct FirstWork {
  int spins = 1;
  std::optional<Energies> energies = {};  // by default those of a usual contour
  std::vector<Record> finished = {};      // by an earlier run
};

/// All functions but the accessors are collective.
class GreenSolver : NoCopy {
 public:
  GreenSolver(Structure structure, GreenOptions options, Setting setting,
              const FirstWork& first = {});

  /// See GreenPlan. The functions below take only such potentials.
  Potentials own_potentials(Potentials potentials) const;

  /// Adds the records that the ranks' stores lack. Those that they hold must be of the same
  /// potentials and energies. False if it was stopped, and has saved what there is.
  bool solve(const Potentials& potentials, const Energies& energies, RecordStore& store);

  /// The same as one of a series of calls. `refinement` then has the finest choices that it made.
  bool solve(const Potentials& potentials, const Energies& energies, RecordStore& store,
             Refinement& refinement);

  /// The sources' states per Ry at each k, which is in reciprocal cell vectors, as
  /// [spin][energy][k]. Empty if it was stopped.
  std::vector<double> spectral_function(const Potentials& potentials, const Energies& energies,
                                        const std::vector<Vector3>& k_points);

  /// The sources' states per Ry at some energies, to a tenth or so. It leaves no trace, and is not
  /// stopped for its time.
  std::optional<GreenSummary> probe(const Potentials& potentials, const Energies& energies);

  /// The stores must hold every record. Without a sink there is just the summary. The electrons
  /// between the spheres are counted if they `leave_room`.
  GreenSummary collect(const Potentials& potentials, const Energies& energies,
                       const RecordStore& store, GreenSink* sink, bool leave_room = true) const;

  const Geometry& geometry() const { return geometry_; }
  const Setting& setting() const { return setting_; }
  const std::vector<int>& own_species() const { return division_.own_species; }
  const std::vector<int>& reported_species() const { return division_.reported_species; }
  const std::vector<int>& reported_sources() const { return division_.reported_sources; }
  int groups() const { return division_.groups; }
  const GreenEffort& effort() const { return effort_; }

 private:
  /// With the same sites and division.
  GreenSolver(const GreenSolver& base, GreenOptions options, Setting setting);

  /// Solves all energies as their first choice says, and then again and again those sources whose
  /// errors are too large.
  bool climb(const Potentials& potentials, const Energies& energies, Refinement& refinement,
             RecordStore& store);
  DirectSolver& direct();
  double cache_bytes() const;

  Setting setting_;
  Geometry geometry_;
  Division division_;
  std::vector<Image> neighbours_;  // of the off-diagonal blocks of the sources that it reports on
  GreenEffort effort_;
  Stages stages_{geometry_, setting_, division_};

  // Each is made when it is first needed.
  std::optional<DirectSolver> direct_;
  mutable std::optional<CellVolumes> volumes_;
};

/// `collect` into memory.
GreenResults gather_results(const GreenSolver& solver, const Potentials& potentials,
                            const Energies& energies, const RecordStore& store);

// Contours. Both functions are collective.

/// The contour with a bottom that lies in a gap: its own, or the one above the core states. Throws
/// an InputError if its own cuts states, or if no gap suits its electrons. Nothing if it was
/// stopped.
std::optional<Contour> with_bottom(GreenSolver& solver, const Potentials& potentials,
                                   Contour contour);

enum class Ending { finished, stopped, no_fermi_level };

struct SolvedContour {
  Ending ending;
  Energies energies;  // of the last trial, whose records are in the store
};

/// Moves the Fermi level until the sources hold the contour's electrons, if it has a number. Goes
/// on from the trials and the records that the store holds, and tells `tried` of each new trial.
SolvedContour solve_contour(GreenSolver& solver, const Potentials& potentials,
                            const Contour& contour, RecordStore& store,
                            const std::function<void(const FermiTrial&)>& tried = {});

}  // namespace kokkr::detail
