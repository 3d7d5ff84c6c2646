// The part of a calculation that no potential and no energy changes.
#pragma once

#include <map>
#include <memory>

#include <kokkr/kkr/barrier_fit.hpp>
#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/green_options.hpp>

namespace kokkr::detail {

/// A structure with its search.
struct Sites : NoCopy {
  explicit Sites(Structure valid) : structure(std::move(valid)), search(structure) {}

  Structure structure;
  NeighbourSearch search;
  mutable std::map<std::pair<int, int>, BarrierFit> fits;  // by lmax and cluster, once needed
};

/// The species of a site that has a barrier of the reference system, and no potential.
inline constexpr int no_species = -1;

/// With such sites in its holes and on its surfaces, without which the barriers would not screen.
std::shared_ptr<const Sites> with_screening_sites(const std::shared_ptr<const Sites>& sites,
                                                  const ForEach& for_each);

/// For each source, where some differ from the options. Its zone may be smaller, and the cluster of
/// its site wider.
struct OwnSizes {
  std::vector<int> zones = {}, clusters = {};

  bool empty() const { return zones.empty() && clusters.empty(); }
  int zone(int source, int usual) const { return zones.empty() ? usual : zones[source]; }
  int cluster(int source, int usual) const { return clusters.empty() ? usual : clusters[source]; }
};

struct Geometry : NoCopy {
  /// Throws an InputError unless both are valid.
  Geometry(Structure atoms, GreenOptions wishes)
      : given(std::make_shared<Sites>(validated(std::move(atoms)))),
        all(given),
        options(validated(std::move(wishes), structure)) {}

  /// The same sites and perhaps more, with some choices made.
  Geometry(const Geometry& base, std::shared_ptr<const Sites> sites, GreenOptions choices,
           OwnSizes sizes = {})
      : given(base.given),
        all(std::move(sites)),
        options(std::move(choices)),
        own(std::move(sizes)) {}

  int sources() const { return count(options.sources); }
  int site_of(int source) const { return options.sources[source]; }
  int species_of(int source) const { return structure.species[site_of(source)]; }
  int zone_sites(int source) const { return own.zone(source, options.zone_sites.value()); }

  /// For clusters of up to so many sites. All geometries with these sites share it, and so one
  /// thread at a time may use it.
  BarrierFit& barrier_fit(int cluster_sites) const;

  std::shared_ptr<const Sites> given, all;
  const Structure& structure = all->structure;
  const NeighbourSearch& search = all->search;
  GreenOptions options;
  OwnSizes own;
};

/// The *zone* of a source: the atoms around it on which its Dyson equation is solved. Beyond them
/// the reference system stays as it is. That truncation makes the work grow linearly with the
/// atoms.
///
/// Thiess et al., Phys. Rev. B 85, 235103 (2012), doi:10.1103/PhysRevB.85.235103.
struct Zone {
  Image source;
  std::vector<Image> atoms;  // the source included
  double radius = 0;
  std::vector<double> distances;  // of the atoms; none if the zone holds the whole structure
  std::vector<Image> neighbours;  // of the off-diagonal blocks
};

/// Around the source's image in the first cell, so that sources which lie close share their atoms.
/// For a sum over k-points it is that cell.
Zone zone_of(const Geometry& geometry, int source);

/// As seen from the site itself.
std::vector<Image> off_diagonal_neighbours(const Geometry& geometry, int site);

}  // namespace kokkr::detail
