// A lane's part of 8 Eights rows and 16 columns of a product, as tensor cores add it up. Both kinds
// take some panels at a time, and give the element of the row t + 4 i and the column g + 8 j.
#pragma once

#include <kokkr/block/tile/halves.hpp>
#include <kokkr/block/tile/input.hpp>
#include <kokkr/block/tile/layout.hpp>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
namespace kokkr::detail {

/// What a lane loads of some panels. Their last ones may stay zero.
template <class Real, int Eights, int Panels>
struct Fragments {
  Real x[2][2 * Panels] = {};      // [re, im][panel][column]
  Real a[Eights][2][Panels] = {};  // [eight rows][re, im][panel]

  /// The pointers are at this lane's element of the first panel, and then of the one after these.
  template <int Loaded, bool StreamsA>
  __device__ __forceinline__ void load(const DeviceLayout& layout, const Real*& from_a,
                                       const Real*& from_x) {
#pragma unroll
    for (int k = 0; k < Loaded; ++k) {
#pragma unroll
      for (int part = 0; part < 2; ++part) {
#pragma unroll
        for (int j = 0; j < 2; ++j)
          x[part][2 * k + j] = read_only(from_x + part * layout.vector_plane() + 32 * j);
#pragma unroll
        for (int n = 0; n < Eights; ++n) {
          const Real* from = from_a + part * layout.matrix_plane() + 32 * n;
          a[n][part][k] = StreamsA ? __ldcs(from) : read_only(from);
        }
      }
      from_a += layout.matrix_panel();
      from_x += layout.vector_panel();
    }
  }
};

/// Of three real products.
template <class Real, int Eights>
struct TensorSums {
  Real sum[Eights][3][4] = {};  // [eight rows][real product][fragment]

  template <int Panels, bool StreamsA>
  __device__ __forceinline__ void add(const DeviceLayout& layout, const Real*& a, const Real*& x) {
    Fragments<Real, Eights, Panels> loaded;
    loaded.template load<Panels, StreamsA>(layout, a, x);
    Real x_both[2 * Panels], a_both[Panels];
#pragma unroll
    for (int k = 0; k < 2 * Panels; ++k) x_both[k] = loaded.x[0][k] + loaded.x[1][k];
#pragma unroll
    for (int n = 0; n < Eights; ++n) {
#pragma unroll
      for (int k = 0; k < Panels; ++k) a_both[k] = loaded.a[n][0][k] + loaded.a[n][1][k];
      multiply_add<Panels>(sum[n][0], loaded.x[0], loaded.a[n][0]);
      multiply_add<Panels>(sum[n][1], loaded.x[1], loaded.a[n][1]);
      multiply_add<Panels>(sum[n][2], x_both, a_both);
    }
  }

  __device__ __forceinline__ Complex<Real> operator()(int i, int j) const {
    const int at = 2 * j + i % 2;
    return from_three_products(sum[i / 2][0][at], sum[i / 2][1][at], sum[i / 2][2][at]);
  }
};

/// For an A that is stored in halves. Four real products cost less here than to split the sums that
/// three need.
template <int Eights>
struct SumsOfHalves {
  float scale[2];                // of the two columns
  float sum[Eights][2][4] = {};  // [eight rows][re, im][fragment]

  template <int Panels, bool StreamsA>
  __device__ __forceinline__ void add(const DeviceLayout& layout, const float*& a,
                                      const float*& x) {
    constexpr int words = (Panels + 1) / 2;
    Fragments<float, Eights, 2 * words> loaded;
    loaded.template load<Panels, StreamsA>(layout, a, x);
    Halves x_re[2 * words], x_im[2 * words], minus_x_im[2 * words];
#pragma unroll
    for (int w = 0; w < 2 * words; ++w) {
      const int k = w / 2 * 4 + w % 2;
      x_re[w] = Halves::of(loaded.x[0][k], loaded.x[0][k + 2], scale[w % 2]);
      x_im[w] = Halves::of(loaded.x[1][k], loaded.x[1][k + 2], scale[w % 2]);
      minus_x_im[w] = -x_im[w];
    }
#pragma unroll
    for (int n = 0; n < Eights; ++n) {
      Halves a_re[words], a_im[words];
#pragma unroll
      for (int w = 0; w < words; ++w) {
        a_re[w] = Halves::of_stored(loaded.a[n][0][2 * w], loaded.a[n][0][2 * w + 1]);
        a_im[w] = Halves::of_stored(loaded.a[n][1][2 * w], loaded.a[n][1][2 * w + 1]);
      }
      add_two<words>(sum[n][0], x_re, a_re, minus_x_im, a_im);
      add_two<words>(sum[n][1], x_im, a_re, x_re, a_im);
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
    return __frcp_rn(scale[j] * matrix_scale_in_halves) *
           Complex<float>{sum[i / 2][0][at], sum[i / 2][1][at]};
  }
};

}  // namespace kokkr::detail
#endif
