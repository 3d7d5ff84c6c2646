// What the option `precision` allows each record to be wrong by.
#pragma once

#include <kokkr/kkr/geometry.hpp>
#include <kokkr/problem/potentials.hpp>
#include <kokkr/problem/records.hpp>

namespace kokkr::detail {

class Precision {
 public:
  /// Keeps references to the first three.
  Precision(const Geometry& geometry, const Potentials& potentials, const Energies& energies,
            double share);

  /// In states per Ry. A contour's allowance is divided among its energies.
  double allowed(const Record& record) const;

  /// In electrons, for a source's whole contour.
  double allowed_charge() const { return share_ / 2; }

  /// The same as a part of a usual density of states, before any is known.
  double allowed_share(int energy) const;

  /// Whether kokkr can gain nothing that matters by a larger zone or cluster, if the record is
  /// allowed so many times its own share.
  bool settles(const Record& record, double slack = 1) const;

  /// Whether a result that misses the precision has failed.
  bool binds() const {
    const GreenOptions& options = geometry_.options;
    return options.precision || !(options.has_zone() || options.sums_k_points());
  }

  /// A density of states that is negative by more than the cut in l explains.
  bool is_impossible(const Record& record) const;

 private:
  double radius_of(const Record& record) const {
    return potentials_.species[geometry_.species_of(record.source)].radius;
  }
  double gap_dos(const Record& record) const;

  const Geometry& geometry_;
  const Potentials& potentials_;
  const Energies& energies_;
  double share_;
  double per_reach_ = 0;  // of a contour
};

}  // namespace kokkr::detail
