// Each pair takes three real matrix products in place of four. Pairs are done one at a time, so
// that all operands stay in the first-level cache while the next pair is fetched.
#include <algorithm>

#include <kokkr/block/tile/vector_product.hpp>

#ifndef __CUDA_ARCH__
namespace kokkr::detail {
namespace {

/// Asks for the next pair's blocks a few cache lines at a time, between the multiplications.
class Prefetcher {
 public:
  Prefetcher(const void* a, const void* x)
      : a_(static_cast<const char*>(a)), x_(static_cast<const char*>(x)) {}

  void advance(int lines) {
    for (int line = 0; line < lines; ++line, a_ += 64, x_ += 64) {
      __builtin_prefetch(a_, 0, 2);
      __builtin_prefetch(x_, 0, 2);
    }
  }

 private:
  const char* a_;
  const char* x_;
};

/// `Size` is the block size where it is known when compiling, and otherwise 0.
template <class Real, int Size>
struct RealProduct {
  using Layout = HostLayout<Real>;
  using Pack = typename VectorRegister<Real>::type;
  using Memory = Place<Real, Pack>;
  static constexpr int lanes = Layout::lanes;
  // Two fused multiply-add units with a latency of four need at least eight accumulators.
  static constexpr int strip_columns = vector_bytes == 64 ? 8 : 4;

  Layout given;

  KOKKOS_FORCEINLINE_FUNCTION Layout layout() const {
    return Size > 0 ? Layout{Size, Size} : given;
  }

  /// y += a x for `Packs` registers of rows and `Columns` columns.
  template <int Packs, int Columns>
  [[gnu::always_inline]] void patch(Real* y, const Real* a, const Real* x,
                                    Prefetcher& prefetcher) const {
    const std::ptrdiff_t stride = layout().padded_rows();
    Pack sum[Columns][Packs];
    for (int j = 0; j < Columns; ++j) {
      for (int i = 0; i < Packs; ++i) sum[j][i] = Memory::read(y + j * stride + i * lanes);
    }
    // The three products together cover three planes, and a block has two.
    prefetcher.advance((Packs * Columns * vector_bytes * 2 / 3 + 63) / 64);
    for (int k = 0; k < layout().rows; ++k) {
      Pack left[Packs];
      for (int i = 0; i < Packs; ++i) left[i] = Memory::read(a + k * stride + i * lanes);
      for (int j = 0; j < Columns; ++j) {
        for (int i = 0; i < Packs; ++i) sum[j][i] += left[i] * x[j * stride + k];
      }
    }
    for (int j = 0; j < Columns; ++j) {
      for (int i = 0; i < Packs; ++i) Memory::write(y + j * stride + i * lanes, sum[j][i]);
    }
  }

  /// y += a x from `column` on, in strips of `Columns` and then in narrower ones.
  template <int Columns = strip_columns>
  [[gnu::always_inline]] void strips(Real* y, const Real* a, const Real* x, Prefetcher& prefetcher,
                                     int column = 0) const {
    const int rows = layout().rows;
    for (; column + Columns <= layout().columns; column += Columns) {
      const int first = layout().vector_offset(0, column);
      int row = 0;
      for (; row + lanes < rows; row += 2 * lanes) {
        patch<2, Columns>(y + first + row, a + row, x + first, prefetcher);
      }
      if (row < rows) patch<1, Columns>(y + first + row, a + row, x + first, prefetcher);
    }
    if constexpr (Columns > 1) strips<Columns / 2>(y, a, x, prefetcher, column);
  }

  static void add_planes(Real* sum, const Real* block, int plane) {
    for (int k = 0; k < plane; k += lanes) {
      Memory::write(sum + k, Memory::read(block + k) + Memory::read(block + plane + k));
    }
  }

  void operator()(Real* y, const Factors<Real>& factors, const Pair* pairs, int count) const {
    const std::ptrdiff_t a_plane = layout().matrix_plane();
    const std::ptrdiff_t x_plane = layout().vector_plane();
    constexpr int largest = Size > 0 ? Size : max_block_size;
    alignas(64) Real a_both[largest * largest];
    alignas(64) Real x_both[largest * largest];

    std::fill_n(y, 3 * x_plane, Real{0});
    for (const Pair* pair = pairs; pair != pairs + count; ++pair) {
      const Real* a = factors.a + 2 * a_plane * pair->a;
      const Real* x = factors.x + 2 * x_plane * pair->x;
      Prefetcher next(factors.a + 2 * a_plane * pair[1].a, factors.x + 2 * x_plane * pair[1].x);
      const Real* left[] = {a, a + a_plane, a_both};
      const Real* right[] = {x, x + x_plane, x_both};
      for (int part = 0; part < 3; ++part) {
        if (part == 2) {
          add_planes(a_both, a, layout().matrix_plane());
          add_planes(x_both, x, layout().vector_plane());
        }
        strips(y + part * x_plane, left[part], right[part], next);
      }
    }
  }
};

}  // namespace

template <class Real>
void BlockProduct<Real>::compute(const Job<Real>& job, const Task& task) {
  const HostLayout<Real> layout{job.rows, job.columns};
  const Pair* pairs = job.pairs + task.first_pair;
  if (job.rows == 16 && job.columns == 16) {
    RealProduct<Real, 16>{layout}(planes, job.factors, pairs, job.pair_count(task));
  } else {
    RealProduct<Real, 0>{layout}(planes, job.factors, pairs, job.pair_count(task));
  }
}

template struct BlockProduct<double>;

}  // namespace kokkr::detail
#endif
