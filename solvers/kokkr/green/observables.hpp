// From structural Green blocks to what a physicist asks for. With the regular and the outgoing
// radial solutions R and H, the Green function at r = r', summed over m, is
//   T_l(r) = -i k (2l + 1) R_l H_l + R_l^2 sum_m G_LL.
// For each spin, the density of states in a sphere is -Im integral T_l r^2 dr / pi. A contour's
// weights turn that into the charge, and T_l(r) / (4 pi) into the density.
//
// The same quantities as in KKRnano: Thiess et al., Phys. Rev. B 85, 235103 (2012).
#pragma once

#include <kokkr/kkr/geometry.hpp>
#include <kokkr/kkr/scattering.hpp>
#include <kokkr/parallel/communicator.hpp>
#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/records.hpp>

namespace kokkr::detail {

class Observables {
 public:
  /// For the sources and species that `listed` has. `shell_width` is that of interstitial.hpp.
  /// Keeps references to the first three.
  Observables(const Geometry& atoms, const Potentials& spheres, const Energies& all,
              double shell_width, SiteResults listed, bool with_density, ForEach for_each);

  /// Sets the slab's densities of states and phase shifts, and adds its charges and densities.
  /// `traces` are those of the structural blocks, as [energy][source][l].
  void add(GreenSlab& slab, const std::vector<Scalar>& traces);

  const Geometry& geometry;
  const Potentials& potentials;
  const Energies& energies;
  SiteResults sites;
  std::vector<double> interstitial;  // for each source, of a contour

 private:
  /// What is wanted of one species, as places in the lists of `sites`.
  struct Uses {
    int phase_shifts = -1;
    std::vector<int> sources;
  };

  void add_source(GreenSlab& slab, int energy, int source, const std::vector<Channel>& channels,
                  const std::vector<Scalar>& traces);

  void add_shell(const GreenSlab& slab, int energy, double radius, const Uses& uses,
                 const std::vector<Channel>& channels, const std::vector<Scalar>& traces);

  double shell_width_;
  bool with_density_;
  ForEach for_each_;
  std::vector<std::pair<int, Uses>> species_;
};

/// Puts the ranks' records together. Each goes to the rank that reports on its source, a few
/// energies at a time.
/// `reporter` has a rank for each source. Without a sink there is just the summary. Collective.
GreenSummary collate(Observables& observables, const std::vector<int>& reporter,
                     const RecordStore& store, Communicator& world, GreenSink* sink);

}  // namespace kokkr::detail
