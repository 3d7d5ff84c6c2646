// The values of a batch's Dyson equation, G = G_ref + G_ref dt G with dt = t - t_ref.
//
// With S = sqrt(dt) and a symmetrised G_ref, the source's own block is
//   G_00 = C + B^T A^-1 B,   A = 1 + D - S G_ref S,   B = S G_ref[:, 0],   C = G_ref[0, 0],
// and with X = A^-1 B, the others are G_ref[:, 0] + G_ref S X.
// D is the zone's wall (truncation.hpp). A is symmetric, and nothing is divided by dt, which may be
// zero. A diagonal P may scale it (scaling.hpp): S is then sqrt(P dt), and 1 + D becomes P (1 + D).
//
// The Dyson equation on a screened reference system is that of Zeller et al., Phys. Rev. B 52, 8807
// (1995). It is solved by iteration as in Thiess et al., Phys. Rev. B 85, 235103 (2012).
#pragma once

#include <vector>

#include <kokkr/kkr/dyson_blocks.hpp>
#include <kokkr/kkr/points.hpp>
#include <kokkr/kkr/reference.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {

/// What a site gives to the operator at one spin and energy: the reference system's blocks around
/// it, and the root of its own scattering relative to that system, S.
/// Copies share their values.
struct Row {
  SharedValues green;  // of its cluster, as ReferenceSystem::green gives it
  SharedValues own;    // in one piece, so that it can be sent; see OwnValues
};

/// The parts of Row::own. After the roots come P D / f and then P, for each l.
class OwnValues {
 public:
  static int size(int lmax) { return (lmax + 1) * (lmax + 4) + 2; }

  OwnValues(const Row& row, int block_size)
      : values_(row.own->data()), roots_(block_size), channels_(degree(block_size)) {}

  const Scalar* roots() const { return values_; }                             // S, for each L
  Scalar weight(int l) const { return values_[roots_ + 2 * channels_ + l]; }  // see WaveProducts
  Scalar single_site() const { return values_[roots_ + 3 * channels_]; }      // of all L
  double cluster_error() const { return values_[roots_ + 3 * channels_ + 1].real(); }

 private:
  const Scalar* values_;
  int roots_, channels_;
};

/// For each wanted type of site, its row at each point. Every distinct cluster and sphere is solved
/// once.
std::vector<std::vector<Row>> build_rows(ReferenceSystem& reference, const std::vector<int>& wanted,
                                         const Potentials& potentials,
                                         const std::vector<Point>& points, const ForEach& for_each);

/// All blocks are [L][L'].
struct Dyson {
  using Member = DysonBlocks::Member;

  Dyson(const Batch& planned, int size, std::vector<Member> all_members,
        std::vector<std::vector<Row>> all_rows);

  const Batch& batch;
  int block_size;
  std::vector<Member> members;
  std::vector<std::vector<Row>> rows;     // [the batch's type][point]
  std::vector<DysonBlocks::Lists> lists;  // of the rows

  DysonBlocks view() const {
    return {block_size, count(rows[0]), batch.couplings.data(), members.data(), lists.data()};
  }

  /// A's stored blocks are numbered by member, and then by stencil.
  void a_block(int stored, Scalar* block) const;
  void b_block(int index, Scalar* block) const;

  /// The diagonal D, beside this block of X.
  void wall_block(int index, Scalar* diagonal) const;

  OwnValues of_source(int column) const;

  /// For each column: that of its source's cluster, or the mean of its neighbours' if that is
  /// larger.
  std::vector<double> cluster_errors() const;

  /// C of each column.
  std::vector<Scalar> constants() const;

  /// The blocks of X from which the off-diagonal ones follow, and those as [column][neighbour].
  std::vector<int> needed_blocks() const;
  std::vector<Scalar> off_diagonal(const std::vector<Scalar>& needed, int neighbours) const;
};

}  // namespace kokkr::detail
