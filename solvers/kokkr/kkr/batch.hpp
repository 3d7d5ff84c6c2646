// The shape of the linear system for a *batch*: some sources that lie close, at one or several
// energies or k-points. Each of those is a *member*, a set of values on A's one pattern. No value
// enters the shape, so it serves any potential and any energy.
#pragma once

#include <tuple>
#include <unordered_map>
#include <vector>

#include <kokkr/block/pattern.hpp>
#include <kokkr/kkr/clusters.hpp>

namespace kokkr::detail {

// The atoms of some zones, and which of them the reference system couples.

/// All that the block between two atoms depends on.
struct Coupling {
  struct End {
    int type;     // an index into Links::types
    int partner;  // the other end's place in this one's cluster, or -1 if it lies outside
  };
  End row, column;
  Translation translation;  // from the column's cell to the row's, in a sum over k-points

  auto key() const {
    return std::tie(row.type, row.partner, column.type, column.partner, translation);
  }
};

/// Two atoms are coupled if either is in the other's cluster. In a sum over k-points, all images of
/// a site are one atom, so that a pair can be coupled many times.
class Links {
 public:
  struct Link {
    int column;
    Coupling coupling;
  };

  Links(const Geometry& geometry, const Clusters& clusters, const std::vector<Zone>& zones,
        const ForEach& for_each);

  /// They lie along a space-filling curve.
  int atoms() const { return count(links_); }

  /// The atom, or -1; and how far the image is from it.
  std::pair<int, Translation> find(const Image& image) const;

  /// The atoms of a zone.
  const std::vector<int>& in_zone(int zone) const { return zones_[zone]; }

  int type_of(int atom) const { return type_of_[atom]; }

  /// Whether another atom has the same type.
  bool has_twin(int atom) const { return atoms_of_type_[type_of(atom)] > 1; }

  /// By column.
  const std::vector<Link>& of_row(int atom) const { return links_[atom]; }

  /// Those of the reference system that occur.
  const std::vector<int>& types() const { return types_; }

 private:
  struct HashImage {
    std::size_t operator()(const Image& image) const;
  };

  std::vector<Image> number_atoms(const Structure& structure, const std::vector<Zone>& zones);

  bool periodic_;
  std::unordered_map<Image, int, HashImage> numbers_;
  std::vector<std::vector<Link>> links_;
  std::vector<std::vector<int>> zones_;
  std::vector<int> types_, type_of_, atoms_of_type_;
};

/// The couplings between two rows. Each counts with the factor
/// cos(2 pi k . translation + quarter_turns pi / 2).
struct Stencil {
  int first, end;         // among the batch's couplings
  int quarter_turns = 0;  // the column's parity, less the row's
  bool diagonal = false;
};

/// A row is an atom, or with k-points its even or odd part, and a column of X and B one source in
/// one member.
struct Batch {
  struct Column {
    int member, zone;
  };
  struct Entry {
    int member, stencil;
  };
  /// A term of an off-diagonal block: the stencil times S X, or alone if there is no block of X.
  struct OffDiagonalTerm {
    int column, neighbour;
    Stencil stencil;
    int x_block;
  };

  /// The wall beside a block of X.
  struct WallPart {
    double depth;   // the atom's distance from the source, over the radius
    double radius;  // of the zone
    int type, member;
  };

  int members;
  std::vector<Column> columns;
  BlockPattern a, x, b;
  std::vector<int> types;  // as in Links
  std::vector<Coupling> couplings;
  std::vector<Stencil> stencils;  // distinct, so that equal blocks are stored once
  std::vector<int> a_stencil;     // for each block of A
  std::vector<Entry> b_entries;   // for each block of B
  std::vector<Entry> c_entries;   // for each column, the source with itself
  std::vector<OffDiagonalTerm> terms;
  std::vector<WallPart> walls;  // for each block of X; none if no zone has a wall

  /// Of A and B.
  double stored_blocks() const { return 1.0 * members * count(stencils) + count(b_entries); }
};

Batch make_batch(const Geometry& geometry, const Clusters& clusters, const std::vector<Zone>& zones,
                 int members, std::vector<Batch::Column> columns, const ForEach& for_each);

}  // namespace kokkr::detail
