// The solver's raw results. They wait in a store, which may be a checkpoint on disk, until they are
// turned into observables.
#pragma once

#include <string>

#include <kokkr/base/numbers.hpp>
#include <kokkr/problem/green_results.hpp>

namespace kokkr::detail {

/// One source at one point: a spin, an energy, and a run of its k-points or all of them.
struct Record {
  int spin, energy, first_k, source;
  /// How often it has been refined. Of several records, the one with the highest counts.
  int rung = 0;
  bool settled = true;  // it needs no further rung
  int zone_sites = 0, cluster_sites = 0, k_points = 0, applications = 0;
  Outcome status = Outcome::converged;
  double residual = 0, error_estimate = 0;
  // In states per Ry. The errors are estimates, and the first is that of the zone or of the mesh.
  double dos = 0, zone_error = 0, cluster_error = 0;

  /// Takes in other k-points of the same source and energy.
  void absorb(const Record& other);
};

/// Where a record's values are: the structural block's trace for each l, that block if it is kept,
/// and the off-diagonal blocks. All are weighted sums over its k-points.
struct RecordLayout {
  explicit RecordLayout(const GreenOptions& options)
      : green(options.lmax + 1),
        off_diagonal(green + (options.keep_green ? options.block_elements() : 0)),
        size(off_diagonal +
             std::size_t{1} * options.off_diagonal_sites * options.block_elements()) {}

  std::size_t green, off_diagonal, size;
};

struct Records {
  std::vector<Record> heads;
  std::vector<Scalar> values;  // [record][RecordLayout]

  /// Those at these energies, with both spins or with one.
  Records at(Interval energies, std::optional<int> spin = {}) const&;
  Records at(Interval energies, std::optional<int> spin = {}) &&;

  static Records joined(const std::vector<Records>& pieces);
};

/// The Fermi level was tried here.
struct FermiTrial {
  double fermi, electrons;
  double dos;    // of all sources, at the energy nearest to it
  int kept = 0;  // so many of its first energies are those of the next trial
};

/// A rank's records. This class alone keeps them in memory.
class RecordStore {
 public:
  virtual ~RecordStore() = default;

  virtual void add(Records records) { held_.push_back(std::move(records)); }

  /// The heads of all.
  virtual std::vector<Record> finished() const;

  /// In pieces.
  virtual std::vector<Records> read(int spin, Interval energies) const;

  /// Makes all safe from a kill, if this store can.
  virtual void save() {}

  /// The records are those of the trial after these.
  const std::vector<FermiTrial>& trials() const { return trials_; }

  /// Drops the records that the next trial has no use for.
  virtual void close_trial(const FermiTrial& trial);

 protected:
  std::vector<Records>& held() { return held_; }

 private:
  std::vector<Records> held_;
  std::vector<FermiTrial> trials_;
};

// The results of a large run never lie in memory at once. They pass through a sink, a few energies
// at a time, and leave a small summary.

/// A rank's results for one spin and some energies.
struct GreenSlab : EnergyResults {
  int spin = 0;
  Interval energies;
  std::vector<Record> heads;  // [energy][source]
};

/// A failure of the linear solve is the worst, because the estimates rest on it.
inline constexpr std::array outcomes_by_gravity{
    Outcome::converged,  Outcome::imprecise, Outcome::impossible, Outcome::iteration_limit,
    Outcome::stagnation, Outcome::breakdown, Outcome::not_finite};

inline int gravity(Outcome outcome) {
  const auto& all = outcomes_by_gravity;
  return static_cast<int>(std::find(all.begin(), all.end(), outcome) - all.begin());
}
inline bool is_milder(Outcome a, Outcome b) { return gravity(a) < gravity(b); }

/// The same on all ranks.
struct GreenSummary {
  /// Over the sources whose species have one name.
  struct Sum {
    std::string name;
    int sources = 0;
    std::vector<double> dos;      // [spin][energy][l]
    std::vector<double> charges;  // [spin][l]
  };
  std::vector<Sum> species;

  /// The worst of all sources, [spin][energy].
  std::vector<double> residual, applications, dos_error;
  std::vector<double> zone_sites, cluster_sites, k_points;
  std::vector<Outcome> status;

  double blocks = 0, all_applications = 0;
  double blocks_not_converged = 0;  // in the linear solve
  double excess = 0;                // the largest estimated error, over what the precision allows
  /// Of a contour. The error is that of the worst source.
  double electrons = 0, interstitial_charge = 0, charge_error = 0;

  std::vector<double> spectral_function;  // [spin][energy][k], if there is a path

  Outcome worst() const { return *std::max_element(status.begin(), status.end(), is_milder); }
};

/// All ranks call it in step.
class GreenSink {
 public:
  virtual ~GreenSink() = default;
  /// In the order of spins and energies. `sites` says which sources and species the slab has.
  virtual void take(const GreenSlab& slab, const SiteResults& sites) = 0;
  /// At the end, when they are complete.
  virtual void take(const SiteResults& sites) = 0;
  virtual void take(const GreenSummary& /*summary*/) {}
};

}  // namespace kokkr::detail
