# Tesla P100. CUDA 12 is the last that knows it.
spack:
  specs:
    - kokkr+cuda cuda_arch=60 ^cuda@11:12 ^openblas threads=openmp
  repos:
    - ../../spack_repo/kokkr
  concretizer:
    unify: true
