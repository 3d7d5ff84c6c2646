// The shape of the linear system for some sources at several energies. No value enters it.
#pragma once

#include <array>
#include <vector>

#include <kokkr/block/shape.hpp>
#include <kokkr/kkr/reference.hpp>

namespace kokkr::detail {

/// All that the block between two atoms depends on. Equal couplings are stored once.
struct Coupling {
  struct End {
    int species = 0;
    double barrier_radius = 0;
    /// This end's kind of cluster, and the other end's place in it, or -1 if it lies outside.
    int cluster = 0, partner = -1;

    auto key() const { return std::tie(species, barrier_radius, cluster, partner); }
  };
  End row, column;

  bool on_site() const { return row.partner == 0; }
  bool operator<(const Coupling& other) const {
    return std::pair(row.key(), column.key()) < std::pair(other.row.key(), other.column.key());
  }
};

/// Rows are the atoms of all zones, along a space-filling curve. Columns of X and B are numbered
/// member * sources + source, where a member is one energy.
struct Batch {
  struct Entry {
    int member, coupling;
  };

  int sources = 0, members = 0;
  BlockPattern a, x, b;
  std::vector<Coupling> couplings;
  std::vector<int> a_coupling;       // for each block of A
  std::vector<Entry> b_entries;      // for each block of B
  std::vector<int> source_coupling;  // each source's with itself
};

/// Each zone begins with its source.
Batch make_batch(const Structure& structure, Reference& reference,
                 const std::vector<std::vector<Neighbour>>& zones, int members);

}  // namespace kokkr::detail
