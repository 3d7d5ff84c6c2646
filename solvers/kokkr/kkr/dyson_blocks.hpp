// The elements of A, B and D in dyson.hpp, for the host and for kernels. All lists lie in the
// memory of whoever asks. A block is built a *line* at a time: one L, and all L'.
#pragma once

#include <cstring>

#include <kokkr/base/complex.hpp>
#include <kokkr/kkr/batch.hpp>
#include <kokkr/material/symmetry.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {

/// Scalars, as pairs of doubles.
struct ScalarList {
  static ScalarList of(const Scalar* values) { return {reinterpret_cast<const double*>(values)}; }

  KOKKR_ANYWHERE Complex<double> operator[](std::ptrdiff_t index) const {
    return {parts[2 * index], parts[2 * index + 1]};
  }

  const double* parts = nullptr;
};

struct DysonBlocks {
  using Value = Complex<double>;

  struct Member {
    int point;
    KPoint k_point;
    double damping;  // of a free wave: Im k, in 1 / Bohr
  };
  /// Of a Row.
  struct Lists {
    ScalarList green, own;
  };

  int size, points;
  const Coupling* couplings;
  const Member* members;
  const Lists* rows;  // [type][point]

  /// Adds G_ref. Each coupling gives the mean of the block from the column's cluster and the
  /// transposed one from the row's. A cluster whose list is null is left for another call.
  KOKKR_ANYWHERE void add_green(const Stencil& stencil, int member, int i, Value* line) const {
    for (int k = stencil.first; k < stencil.end; ++k) {
      const double half = bloch_factor(stencil, couplings[k], members[member].k_point.k) / 2;
      add(couplings[k].column, member, half, i * size, 1, line);
      add(couplings[k].row, member, half, i, size, line);
    }
  }

  /// From G_ref to P - S G_ref S.
  KOKKR_ANYWHERE void turn_into_a(const Stencil& stencil, int member, int i, Value* line) const {
    const ScalarList own = lists(couplings[stencil.first].row.type, member).own;
    const Value left = -1.0 * own[i];
    const ScalarList right = lists(couplings[stencil.first].column.type, member).own;
    for (int j = 0; j < size; ++j) line[j] = line[j] * (left * right[j]);
    if (stencil.diagonal) line[i] = line[i] + own[size + degree(size) + degree(i)];
  }

  /// From G_ref to S G_ref.
  KOKKR_ANYWHERE void turn_into_b(const Stencil& stencil, int member, int i, Value* line) const {
    const Value left = lists(couplings[stencil.first].row.type, member).own[i];
    for (int j = 0; j < size; ++j) line[j] = line[j] * left;
  }

  /// f rises slowly, so that it reflects little itself. But where Im E damps the echoes of the rim,
  /// those of f's own foot would be louder, and it is steeper.
  KOKKR_ANYWHERE Value wall(const Batch::WallPart& part, int i) const {
    const double damped = members[part.member].damping * part.radius;
    const double power = fmin(12.0, 6 + 8 * fmax(0.0, damped - 0.4));
    return 2.5 * pow(part.depth, power) * lists(part.type, part.member).own[size + degree(i)];
  }

  KOKKR_ANYWHERE const Lists& lists(int type, int member) const {
    return rows[std::ptrdiff_t{type} * points + members[member].point];
  }

  KOKKR_ANYWHERE static double bloch_factor(const Stencil& stencil, const Coupling& coupling,
                                            const Vector3& k) {
    int cells[3];  // a kernel cannot index a std::array
    memcpy(cells, &coupling.translation, sizeof cells);
    const double turns =
        k.x * cells[0] + k.y * cells[1] + k.z * cells[2] + stencil.quarter_turns / 4.0;
    return turns == 0 ? 1 : cos(2 * pi * turns);
  }

  KOKKR_ANYWHERE void add(const Coupling::End& end, int member, double factor, int first,
                          int stride, Value* line) const {
    const ScalarList green = lists(end.type, member).green;
    if (end.partner < 0 || green.parts == nullptr) return;
    const std::ptrdiff_t start = std::ptrdiff_t{end.partner} * size * size + first;
    for (int j = 0; j < size; ++j)
      line[j] = line[j] + factor * green[start + std::ptrdiff_t{j} * stride];
  }
};

}  // namespace kokkr::detail
