// Marks a function for kernels, in a header that files without Kokkos include too.
#pragma once

#ifdef __CUDACC__
#define KOKKR_ANYWHERE __host__ __device__ __forceinline__
#else
#define KOKKR_ANYWHERE inline __attribute__((always_inline))
#endif
