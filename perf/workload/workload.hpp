// The problems on which kernels are timed.
#pragma once

#include <cstdint>
#include <vector>

#include <kokkr/block/matrix.hpp>
#include <kokkr/block/vector.hpp>
#include <kokkr/math/random.hpp>

namespace kokkr::bench {

using Space = Kokkos::DefaultExecutionSpace;
inline constexpr bool on_gpu = !detail::on_host<Space>;

inline constexpr int zone_sites = 1000;

/// Zones of 1000 sites around neighbouring atoms of an fcc crystal, in which each site is coupled
/// to itself and its 12 neighbours. Rows follow a Morton curve.
struct FccPattern {
  explicit FccPattern(int sources);

  /// Eight for each complex multiply-add of the truncated product, and nothing else.
  double flops(int block_size) const {
    return 8.0 * block_size * block_size * block_size * static_cast<double>(products);
  }

  /// Of so many passes over A and over a vector, without padding.
  double bytes(int block_size, int a_passes, double vector_passes) const {
    return 16.0 * block_size * block_size *
           (1.0 * a_passes * a.blocks() + vector_passes * x.blocks());
  }

  BlockPattern a = BlockPattern::dense(0, 0), x = BlockPattern::dense(0, 0);
  std::int64_t products = 0;
};

/// Distinct random blocks: A = 1 + E, with the spectrum of E nearly filling the unit disc, so that
/// an iteration neither ends nor blows up while it is timed. E is symmetric, for symmetric QMR.
struct Workload {
  Workload(int sources, int block_size);

  FccPattern pattern;
  BlockMatrix<> a;
  BlockVector<> x, y;  // random, and zero
};

using detail::random_value;

struct FillValues {
  double* values;
  KOKKOS_FUNCTION void operator()(std::ptrdiff_t i) const { values[i] = random_value(i); }
};

template <class Where = Space>
void fill_random(double* values, std::size_t count) {
  Kokkos::parallel_for("kokkr::bench::fill",
                       detail::Range<Where>(0, static_cast<std::ptrdiff_t>(count)),
                       FillValues{values});
}

/// Streams through arrays that no cache holds.
template <class Where>
struct Triad {
  static constexpr std::ptrdiff_t size = detail::on_host<Where> ? 1 << 26 : 1 << 28;

  Triad() : a("kokkr::bench::a", size), b("kokkr::bench::b", size), c("kokkr::bench::c", size) {
    fill_random<Where>(b.data(), size);
    fill_random<Where>(c.data(), size);
  }

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t i) const { a(i) = b(i) + 3 * c(i); }
  void run() const {
    Kokkos::parallel_for("kokkr::bench::triad", detail::Range<Where>(0, size), *this);
  }
  static constexpr double bytes() { return 3.0 * sizeof(double) * size; }

  detail::Array<double, Where> a, b, c;
};

}  // namespace kokkr::bench
