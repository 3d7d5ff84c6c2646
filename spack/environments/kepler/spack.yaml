# Tesla K40. CUDA 11 and Kokkos 4 are the last that know it, and CUDA 11 needs GCC 11 or older.
spack:
  specs:
    - kokkr+cuda cuda_arch=35 ^cuda@11 ^kokkos@:4 ^openblas threads=openmp
  repos:
    - ../../spack_repo/kokkr
  concretizer:
    unify: true
