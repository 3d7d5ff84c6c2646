// What GCC and nvcc spell differently.
#pragma once

// Marks a function for kernels, in a header that files without Kokkos include too.
#ifdef __CUDACC__
#define KOKKR_ANYWHERE __host__ __device__ __forceinline__
#else
#define KOKKR_ANYWHERE inline __attribute__((always_inline))
#endif

// Sums stay in registers only if the loops over them are unrolled, and the loop around them is not.
#define KOKKR_UNROLL_HOST _Pragma("GCC unroll 32")
#define KOKKR_KEEP_LOOP _Pragma("GCC unroll 1")
#ifdef __CUDA_ARCH__
#define KOKKR_UNROLL _Pragma("unroll")
#define KOKKR_ROLLED _Pragma("unroll 1")
#define KOKKR_UNROLL_FOURFOLD _Pragma("unroll 4")
#define KOKKR_UNROLL_WHOLE _Pragma("unroll")
#define KOKKR_UNROLL_DEVICE _Pragma("unroll")
#else
#define KOKKR_UNROLL
#define KOKKR_ROLLED
#define KOKKR_UNROLL_FOURFOLD _Pragma("GCC unroll 4")
#define KOKKR_UNROLL_WHOLE _Pragma("GCC unroll 64")
#define KOKKR_UNROLL_DEVICE KOKKR_KEEP_LOOP
#endif
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress 1675  // it does not know these pragmas, but passes them on
#endif
