// The kernels that build g. A block is a fixed combination of a few *waves*, as in
// StructureConstants, and those are found first, for each pair of sites.
#pragma once

#include <kokkr/base/compiler.hpp>
#include <kokkr/dense/cell_elimination.hpp>
#include <kokkr/dense/cluster_elimination.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {

KOKKOS_INLINE_FUNCTION DenseValue exp_of_i(double phase) { return {cos(phase), sin(phase)}; }

/// Of the waves, whose degrees go to twice that of a block.
struct WaveHarmonics {
  static constexpr int most = 15 * 15;

  int lmax;
  const SolidHarmonics::Factors* factors;

  KOKKOS_FUNCTION int size() const { return (lmax + 1) * (lmax + 1); }
  KOKKOS_FUNCTION void operator()(const Vector3& r, double* values) const {
    SolidHarmonics::evaluate(lmax, factors, r, values);
  }
};

/// -4 pi i k h_l(k R) Y_L(R) between two sites.
struct ClusterWaves {
  ClusterLayout shape;
  WaveHarmonics harmonics;
  const Vector3* positions;  // [system][site]
  const DenseValue* wave_numbers;
  DenseValue* waves;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t pair) const {
    const int system = static_cast<int>(pair / shape.sites / shape.sites);
    const int i = static_cast<int>(pair / shape.sites % shape.sites);
    const int j = static_cast<int>(pair % shape.sites);
    if (j > i) return;
    const Vector3 way = positions[system * shape.sites + i] - positions[system * shape.sites + j];
    DenseValue* wave = waves + shape.pair(system, i, j) * harmonics.size();
    if (i == j) {
      for (int index = 0; index < harmonics.size(); ++index) wave[index] = {0, 0};
      return;
    }
    const double distance = length(way);
    double y[WaveHarmonics::most];
    harmonics(1 / distance * way, y);

    const DenseValue z = distance * wave_numbers[system];
    DenseValue here = -4 * pi * exp(-z.im) / distance * exp_of_i(z.re);
    DenseValue below = DenseValue{0, 1} * here;
    for (int l = 0; l <= harmonics.lmax; ++l) {
      for (int index = l * l; index < (l + 1) * (l + 1); ++index) wave[index] = y[index] * here;
      const DenseValue above = (2.0 * l + 1) * inverse(z) * here - below;
      below = here;
      here = above;
    }
  }
};

/// Of a DensePoint.
struct DevicePlaneWave {
  Vector3 vector;
  DenseValue weight;
};

/// A lattice sum at several k, as in LatticeSum: [system][column][row][L''].
struct CellWaves {
  struct Phases {};
  struct Harmonics {};
  struct Sums {};
  /// So many waves of a pair of sites share their loads.
  static constexpr int run = 8;

  int sites, terms;  // the plane waves of each system
  WaveHarmonics harmonics;
  DenseValue ratio;  // -i / k
  const Vector3 *positions, *k_points, *cells;
  const int* start;
  const DenseValue* near;
  const DevicePlaneWave* plane_waves;  // [system][term]
  DenseValue* phases;                  // [system][term][site]
  double* polynomials;                 // [system][term][L''], in whole runs
  DenseValue* waves;

  KOKKOS_FUNCTION int runs() const { return (harmonics.size() + run - 1) / run; }

  KOKKOS_FUNCTION void operator()(Phases /*tag*/, std::ptrdiff_t index) const {
    phases[index] = exp_of_i(dot(plane_waves[index / sites].vector, positions[index % sites]));
  }

  KOKKOS_FUNCTION void operator()(Harmonics /*tag*/, std::ptrdiff_t term) const {
    double* values = polynomials + term * runs() * run;
    for (int index = harmonics.size(); index < runs() * run; ++index) values[index] = 0;
    harmonics(plane_waves[term].vector, values);
  }

  KOKKOS_FUNCTION void operator()(Sums /*tag*/, std::ptrdiff_t index) const {
    const int pair = static_cast<int>(index % (sites * sites));
    const int first = static_cast<int>(index / (sites * sites) % runs()) * run;
    const std::ptrdiff_t system = index / (sites * sites) / runs();

    DenseValue far[run] = {};
    for (std::ptrdiff_t term = system * terms; term < (system + 1) * terms; ++term) {
      const DenseValue* phase = phases + term * sites;
      const DenseValue weight =
          plane_waves[term].weight * phase[pair % sites] * conjugate(phase[pair / sites]);
      KOKKR_UNROLL
      for (int k = 0; k < run; ++k)
        far[k] = far[k] + polynomials[term * runs() * run + first + k] * weight;
    }

    DenseValue* wave = waves + (system * sites * sites + pair) * harmonics.size();
    const int end = first + run < harmonics.size() ? first + run : harmonics.size();
    KOKKR_UNROLL
    for (int k = 0; k < run; ++k) {
      for (int l = 1; l * l <= first + k; ++l) far[k] = ratio * far[k];
      if (first + k < end) wave[first + k] = far[k];
    }
    for (std::ptrdiff_t image = start[pair]; image < start[pair + 1]; ++image) {
      const DenseValue phase = exp_of_i(-2 * pi * dot(k_points[system], cells[image]));
      for (int k = first; k < end; ++k)
        wave[k] = wave[k] + phase * near[image * harmonics.size() + k];
    }
  }
};

/// The elements of g, from the waves.
struct FreeSpace {
  int wave_count;
  const Gaunt* terms;  // by element
  const int* start;    // of each element's
  const DenseValue* waves;

  /// A block that the shape does not store is the transpose of one that it does.
  template <class Shape>
  KOKKOS_FUNCTION DenseValue operator()(const Shape& shape, int system, int i, int j, int row,
                                        int column) const {
    const bool is_stored = j < shape.in_row(i);
    const int element = is_stored ? row * shape.size + column : column * shape.size + row;
    const DenseValue* wave =
        waves + (is_stored ? shape.pair(system, i, j) : shape.pair(system, j, i)) * wave_count;
    DenseValue sum{0, 0};
    for (int k = start[element]; k < start[element + 1]; ++k)
      sum = sum + terms[k].value * wave[terms[k].third];
    return sum;
  }
};

/// A thread takes one element in a whole row of blocks.
template <class Space, class Shape>
struct StoreFreeSpace {
  Shape shape;
  FreeSpace g;
  DenseElements<Space> blocks;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const int row = static_cast<int>(index % shape.elements()) / shape.size;
    const int column = static_cast<int>(index % shape.size);
    const int site = static_cast<int>(index / shape.elements());
    const int system = site / shape.sites;
    const int i = site % shape.sites;
    for (int j = 0; j < shape.in_row(i); ++j)
      blocks.set(shape.at(system, i, j), row, column, g(shape, system, i, j, row, column));
  }
};

}  // namespace kokkr::detail
