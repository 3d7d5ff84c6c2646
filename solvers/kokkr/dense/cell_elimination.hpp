// The elimination for a cell at some k, whose g has no symmetry. See stages.hpp.
#pragma once

#include <kokkr/dense/stages.hpp>

namespace kokkr::detail {

/// Where the blocks of all systems lie.
struct CellLayout {
  int systems, sites, size;

  KOKKOS_FUNCTION int elements() const { return size * size; }
  KOKKOS_FUNCTION int blocks() const { return systems * (sites + 2) * sites; }
  KOKKOS_FUNCTION int in_row(int /*i*/) const { return sites; }

  /// Among the waves.
  KOKKOS_FUNCTION std::ptrdiff_t pair(int system, int i, int j) const {
    return std::ptrdiff_t{system * sites + j} * sites + i;
  }

  /// g_ij at first. Then R_ij, and below the diagonal C_ij before that.
  KOKKOS_FUNCTION int at(int system, int i, int j) const {
    return (system * (sites + 2) + i) * sites + j;
  }
  /// C_ik, of the latest k.
  KOKKOS_FUNCTION int in_column(int system, int i, int k) const {
    return i >= k ? at(system, i, k) : last_column(system, i);
  }
  /// Of G, in the end.
  KOKKOS_FUNCTION int last_column(int system, int i) const { return at(system, sites, i); }
  KOKKOS_FUNCTION int own(int system, int i) const { return at(system, sites + 1, i); }

  /// The i for which stage k needs C_ik, and an element of that.
  KOKKOS_FUNCTION int in_stage(int /*k*/) const { return sites; }
  KOKKOS_FUNCTION ElementPlace column_element(int system, int i, int k, int row, int column) const {
    return {in_column(system, i, k), row, column};
  }

  /// C_ik tau_k, among the left factors.
  KOKKOS_FUNCTION int scattered(int system, int i, int k) const {
    return (system * sites + i) * sites + k;
  }
};

/// Row k and column k of each system. A last stage, k = n, gives G.
struct CellStage {
  CellLayout shape;
  int k;

  /// It adds C_im tau_m R_mj for m from `first` to k - 1.
  struct Block {
    int i, j, first, from, to;
    bool wanted = true;
  };

  KOKKOS_FUNCTION int tasks() const { return 2 * shape.sites * shape.systems; }
  KOKKOS_FUNCTION int system_of(int task) const { return task / (2 * shape.sites); }

  KOKKOS_FUNCTION Block of_row(int system, int j) const {
    if (k == shape.sites) return {j, j, j, shape.at(system, j, j), shape.own(system, j)};
    return {k, j, first_term(j), shape.at(system, k, j), shape.at(system, k, j)};
  }

  KOKKOS_FUNCTION Block of_column(int system, int i) const {
    if (k == shape.sites)
      return {i, k - 1, k - 1, shape.in_column(system, i, k - 1), shape.last_column(system, i)};
    return {i, k, first_term(i), shape.at(system, i, k), shape.in_column(system, i, k), i != k};
  }

  /// A site's row has the terms of all sites before it, once it has been switched on.
  KOKKOS_FUNCTION int first_term(int site) const { return site < k ? site : 0; }

  KOKKOS_FUNCTION Block block(int task) const {
    return task / shape.sites % 2 == 0 ? of_row(system_of(task), task % shape.sites)
                                       : of_column(system_of(task), task % shape.sites);
  }
  KOKKOS_FUNCTION BlockSum sum(int task) const {
    const Block own = block(task);
    return {own.from, own.to, k - own.first, own.wanted};
  }
  KOKKOS_FUNCTION Pair term(int task, int m) const {
    const Block own = block(task);
    return {shape.scattered(system_of(task), own.i, own.first + m),
            shape.at(system_of(task), own.first + m, own.j)};
  }
};

/// Turns `blocks` from g into the diagonal and the last column of G.
template <class Space>
void eliminate(const Space& space, Tile tile, const CellLayout& shape, const DenseValue* t,
               const BlockStorage<double, Space>& blocks) {
  const int n = shape.sites;
  const BlockStorage<double, Space> scattered(space, "kokkr::dense::scattered", Operand::matrix,
                                              shape.systems * n * n, shape.size, shape.size,
                                              Initial::any);
  const std::ptrdiff_t one_each = std::ptrdiff_t{shape.systems} * shape.elements();
  const auto taus = uninitialized<DenseValue>(space, "kokkr::dense::taus", 2 * one_each);
  const StageRunner<Space> runner(space, tile, shape.size, scattered, blocks,
                                  CellStage{shape, 0}.tasks(), n);
  for (int k = 0; k < n; ++k) {
    switch_on(space, shape, k, t, blocks, scattered, taus.data(), taus.data() + one_each);
    runner.run(CellStage{shape, k + 1});
  }
  fence(space);
}

}  // namespace kokkr::detail
