// The elimination for a screening cluster; see stages.hpp. Its g is symmetric, so C_ik = R_ki^T and
// one triangle suffices. The sites are switched on from the rim to the centre, and the centre's
// column then follows on the way back.
#pragma once

#include <kokkr/dense/stages.hpp>

namespace kokkr::detail {

/// Where the blocks of all systems lie.
struct ClusterLayout {
  int systems, sites, size;
  int scatterers;  // the sites after these have t = 0, and need no stage

  KOKKOS_FUNCTION int elements() const { return size * size; }
  KOKKOS_FUNCTION static int triangle(int rows) { return rows * (rows + 1) / 2; }
  KOKKOS_FUNCTION int blocks() const { return systems * triangle(sites); }
  KOKKOS_FUNCTION static int in_row(int i) { return i + 1; }

  /// For j <= i: g_ij at first, and then R_ij.
  KOKKOS_FUNCTION int at(int system, int i, int j) const {
    return system * triangle(sites) + triangle(i) + j;
  }
  /// Among the waves.
  KOKKOS_FUNCTION std::ptrdiff_t pair(int system, int i, int j) const { return at(system, i, j); }
  /// The i for which stage k needs C_ik, and an element of that.
  KOKKOS_FUNCTION static int in_stage(int k) { return k; }
  KOKKOS_FUNCTION ElementPlace column_element(int system, int i, int k, int row, int column) const {
    return {at(system, k, i), column, row};
  }
  /// For i < k: C_ik tau_k, among the left factors.
  KOKKOS_FUNCTION int scattered(int system, int i, int k) const {
    return system * triangle(scatterers) + triangle(k) + i;
  }
};

/// Row k of each system.
struct ClusterStage {
  ClusterLayout shape;
  int k;

  KOKKOS_FUNCTION int tasks() const { return (k + 1) * shape.systems; }
  KOKKOS_FUNCTION BlockSum sum(int task) const {
    const int block = shape.at(task / (k + 1), k, task % (k + 1));
    return {block, block, shape.scatterers - 1 - k};
  }
  KOKKOS_FUNCTION Pair term(int task, int m) const {
    const int system = task / (k + 1);
    return {shape.scattered(system, k, k + 1 + m), shape.at(system, k + 1 + m, task % (k + 1))};
  }
};

/// A team finds a system's G_i0 = R_i0 + the sum over k <= i of R_ik t_k G_k0. Once the terms
/// before k are in, tau_k turns the block of site k into t_k G_k0.
template <class Space>
struct SubstituteBack {
  using Policy = SystemTeams<Space, 3>;

  ClusterLayout shape;
  DenseElements<Space> blocks;
  const DenseValue* taus;  // [site][system][L][L']
  DenseValue* spares;      // [system][L][L']
  DenseValue* columns;     // [system][site][L][L']

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int system = team.league_rank();
    const int size = shape.size;
    const int elements = shape.elements();
    DenseValue* column = columns + std::ptrdiff_t{system} * shape.sites * elements;
    DenseValue* outgoing = spares + std::ptrdiff_t{system} * elements;

    share_and_wait(team, shape.sites * elements, [&](int e) {
      column[e] = blocks.get(shape.at(system, e / elements, 0), e % elements / size, e % size);
    });
    for (int k = 0; k < shape.scatterers; ++k, column += elements) {
      const DenseValue* tau = taus + (std::ptrdiff_t{k} * shape.systems + system) * elements;
      share_and_wait(team, elements, [&](int e) {
        DenseValue sum{0, 0};
        for (int c = 0; c < size; ++c)
          sum = sum + tau[e / size * size + c] * column[c * size + e % size];
        outgoing[e] = sum;
      });
      share_and_wait(team, (shape.sites - k) * ProductPart::in_block(size), [&](int index) {
        const ProductPart part(size, index);
        const int from = shape.at(system, k + part.block, k);
        DenseValue* line = column + std::ptrdiff_t{part.block * size + part.row} * size;
        part.multiply([&](int c) { return blocks.get(from, part.row, c); }, outgoing,
                      [&](int j, DenseValue sum) { line[j] = line[j] + sum; });
      });
    }
  }
};

/// From g in `blocks`, the first column of G as [system][site][L][L'].
template <class Space>
Array<DenseValue, Space> eliminate(const Space& space, Tile tile, const ClusterLayout& shape,
                                   const DenseValue* t, const BlockStorage<double, Space>& blocks) {
  const int n = shape.scatterers;
  const BlockStorage<double, Space> scattered(space, "kokkr::dense::scattered", Operand::matrix,
                                              shape.systems * ClusterLayout::triangle(n),
                                              shape.size, shape.size, Initial::any);
  const std::ptrdiff_t one_each = std::ptrdiff_t{shape.systems} * shape.elements();
  const auto taus = uninitialized<DenseValue>(space, "kokkr::dense::taus", (n + 1) * one_each);
  DenseValue* spares = taus.data() + n * one_each;
  const StageRunner<Space> runner(space, tile, shape.size, scattered, blocks, shape.systems * n, n);
  for (int k = n - 1; k >= 0; --k) {
    if (k < n - 1) runner.run(ClusterStage{shape, k});
    switch_on(space, shape, k, t, blocks, scattered, taus.data() + k * one_each, spares);
  }
  auto columns = uninitialized<DenseValue>(space, "kokkr::dense::columns", shape.sites * one_each);
  for_each_system(
      space, "kokkr::dense::substitute_back",
      SubstituteBack<Space>{shape, {blocks.elements()}, taus.data(), spares, columns.data()});
  fence(space);
  return columns;
}

}  // namespace kokkr::detail
