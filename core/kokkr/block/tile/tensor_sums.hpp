// A lane's part of 8 Eights rows and 16 columns of a product, as tensor cores add it up. Both kinds
// take some panels at a time, and give the element of the row t + 4 i and the column g + 8 j.
#pragma once

#include <kokkr/block/tile/halves.hpp>
#include <kokkr/block/tile/input.hpp>
#include <kokkr/block/tile/layout.hpp>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
namespace kokkr::detail {

/// Where a lane finds some panels of a pair.
template <class Real>
struct Panels {
  DeviceLayout layout;
  const Real* a;  // the first one's start
  int in_a;       // this lane's first element in it
  const Real* x;  // this lane's first element

  /// [re, im][panel][column]
  template <int Count, int Size>
  __device__ __forceinline__ void load_x(Real (&to)[2][Size]) const {
#pragma unroll
    for (int k = 0; k < 2 * Count; ++k) {
      const Real* from = x + k / 2 * layout.vector_panel() + 32 * (k % 2);
      to[0][k] = read_only(from);
      to[1][k] = read_only(from + layout.vector_plane());
    }
  }

  __device__ __forceinline__ void skip(int count) {
    a += count * layout.matrix_panel();
    x += count * layout.vector_panel();
  }
};

/// Of three real products.
template <class Real, int Eights, bool StreamsA>
struct TensorSums {
  Real sum[Eights][3][4] = {};  // [eight rows][real product][fragment]

  template <int Count>
  __device__ __forceinline__ void add(const Panels<Real>& from) {
    Real x[2][2 * Count], a[Eights][2][Count], x_both[2 * Count], a_both[Count];
    from.template load_x<Count>(x);
#pragma unroll
    for (int k = 0; k < Count; ++k) {
#pragma unroll
      for (int n = 0; n < 2 * Eights; ++n) {
        const Real* own = from.a + from.in_a + k * from.layout.matrix_panel() +
                          n % 2 * from.layout.matrix_plane() + n / 2 * 32;
        a[n / 2][n % 2][k] = StreamsA ? __ldcs(own) : read_only(own);
      }
    }
#pragma unroll
    for (int k = 0; k < 2 * Count; ++k) x_both[k] = x[0][k] + x[1][k];
#pragma unroll
    for (int n = 0; n < Eights; ++n) {
#pragma unroll
      for (int k = 0; k < Count; ++k) a_both[k] = a[n][0][k] + a[n][1][k];
      multiply_add<Count>(sum[n][0], x[0], a[n][0]);
      multiply_add<Count>(sum[n][1], x[1], a[n][1]);
      multiply_add<Count>(sum[n][2], x_both, a_both);
    }
  }

  __device__ __forceinline__ Complex<Real> operator()(int i, int j) const {
    const int at = 2 * j + i % 2;
    return from_three_products(sum[i / 2][0][at], sum[i / 2][1][at], sum[i / 2][2][at]);
  }
};

/// For an A in halves and a packed X. Four real products cost less here than to split the sums that
/// three need.
template <int Eights>
struct SumsOfHalves {
  Packing packing[2];            // of the two columns
  float sum[Eights][2][4] = {};  // [eight rows][re, im][fragment]

  template <int Count>
  __device__ __forceinline__ void add(const Panels<float>& from) {
    constexpr int words = (Count + 1) / 2;
    float x[2][4 * words] = {};
    Halves a[Eights][2][words], x_re[2 * words], x_im[2 * words], minus_x_im[2 * words];
    from.load_x<Count>(x);
#pragma unroll
    for (int n = 0; n < 2 * Eights; ++n) {
      load_halves<Count>(a[n / 2][n % 2], from.layout, from.a + n % 2 * from.layout.matrix_plane(),
                         from.in_a + n / 2 * 32);
    }
#pragma unroll
    for (int w = 0; w < 2 * words; ++w) {
      const int k = w / 2 * 4 + w % 2;
      x_re[w] = Halves::of(x[0][k], x[0][k + 2]);
      x_im[w] = Halves::of(x[1][k], x[1][k + 2]);
      minus_x_im[w] = -x_im[w];
    }
#pragma unroll
    for (int n = 0; n < Eights; ++n) {
      add_two<words>(sum[n][0], x_re, a[n][0], minus_x_im, a[n][1]);
      add_two<words>(sum[n][1], x_im, a[n][0], x_re, a[n][1]);
    }
  }

  /// y += x a + u b. The small terms go first, and the sum is short; see tensor_core.hpp.
  template <int Words>
  __device__ __forceinline__ static void add_two(float* y, const Halves* x, const Halves* a,
                                                 const Halves* u, const Halves* b) {
    float own[4] = {};
    const auto add_terms = [&](unsigned Halves::*left, unsigned Halves::*right) {
      multiply_add<Words>(own, x, left, a, right);
      multiply_add<Words>(own, u, left, b, right);
    };
    add_terms(&Halves::trailing, &Halves::leading);
    add_terms(&Halves::leading, &Halves::trailing);
    add_terms(&Halves::leading, &Halves::leading);
#pragma unroll
    for (int k = 0; k < 4; ++k) y[k] += own[k];
  }

  __device__ __forceinline__ Complex<float> operator()(int i, int j) const {
    const int at = 2 * j + i % 2;
    return packing[j].inverse / matrix_scale_in_halves *
           Complex<float>{sum[i / 2][0][at], sum[i / 2][1][at]};
  }
};

}  // namespace kokkr::detail
#endif
