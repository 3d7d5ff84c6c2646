// A dense product of matrices in the host's memory, which divides itself between the CPU and the
// GPU.
#pragma once

#include <complex>
#include <memory>
#include <optional>

#include <kokkr/base/error.hpp>

namespace kokkr {

/// C = alpha op(A) op(B) + beta C, for doubles or complex doubles. The members are BLAS's
/// arguments, in their order.
template <class Value>
struct Gemm {
  char op_a = 'N', op_b = 'N';  ///< or 'T' for the transpose, and 'C' for the adjoint
  int m = 0, n = 0, k = 0;
  Value alpha = 1;
  const Value* a = nullptr;
  int lda = 1;
  const Value* b = nullptr;
  int ldb = 1;
  Value beta = 0;
  Value* c = nullptr;
  int ldc = 1;
};

/// How one call went.
struct GemmProfile {
  char cut = 'n';        ///< the longest of m, n and k, which is divided
  double cpu_share = 1;  ///< of it
  double flops = 0;
  double bytes = 0;  ///< to and from the GPU
  double seconds = 0;
  double cpu_seconds = 0, gpu_seconds = 0;  ///< they overlap; the second includes the transfers
};

struct SplitGemmOptions {
  /// From 0 to 1. By default it is tuned for each size of product, in trials that cost up to
  /// 2 % in the long run, and is 1 without a GPU.
  std::optional<double> cpu_share;
  /// The most that it takes of the GPU's memory. By default half of what is free.
  std::optional<double> memory_bytes;
};

/// Keeps its buffers, and what it has learnt. For the thread that started Kokkos.
class SplitGemm {
 public:
  explicit SplitGemm(const SplitGemmOptions& options = {});

  GemmProfile operator()(const Gemm<double>& product);
  GemmProfile operator()(const Gemm<std::complex<double>>& product);

 private:
  class Parts;
  std::shared_ptr<Parts> parts_;
};

}  // namespace kokkr
