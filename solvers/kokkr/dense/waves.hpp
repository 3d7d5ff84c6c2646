// The kernels that build g. A block is a fixed combination of a few *waves*, as in
// StructureConstants, and those are found first: [system][column][row][L''].
#pragma once

#include <kokkr/base/compiler.hpp>
#include <kokkr/dense/elimination.hpp>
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
  int sites, passive;
  WaveHarmonics harmonics;
  const Vector3* positions;  // [system][site]
  const DenseValue* wave_numbers;
  DenseValue* waves;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t pair) const {
    if (pair / sites % sites < passive) return;
    const std::ptrdiff_t system = pair / sites / sites;
    const Vector3& to = positions[system * sites + pair % sites];
    const Vector3& from = positions[pair / sites];
    const Vector3 way = to - from;
    DenseValue* wave = waves + pair * harmonics.size();
    if (&to == &from) {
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

/// A lattice sum at several k, as in LatticeSum.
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
  DenseShape shape;
  int wave_count;
  const Gaunt* terms;  // by element
  const int* start;    // of each element's
  const DenseValue* waves;

  KOKKOS_FUNCTION DenseValue operator()(int system, int i, int j, int element) const {
    const DenseValue* wave =
        waves + (std::ptrdiff_t{system * shape.sites + j} * shape.sites + i) * wave_count;
    DenseValue sum{0, 0};
    for (int k = start[element]; k < start[element + 1]; ++k)
      sum = sum + terms[k].value * wave[terms[k].third];
    return sum;
  }
};

template <class Space>
struct StoreFreeSpace {
  FreeSpace g;
  DenseElements<Space> blocks;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const DenseShape& shape = g.shape;
    const int element = static_cast<int>(index % shape.elements());
    const int block = static_cast<int>(index / shape.elements());
    const int system = block / shape.sites / shape.sites;
    const int i = block / shape.sites % shape.sites;
    const int j = block % shape.sites;
    if (j < shape.passive) return;  // nothing comes from there
    blocks.set(shape.at(system, i, j), element / shape.size, element % shape.size,
               g(system, i, j, element));
  }
};

}  // namespace kokkr::detail
