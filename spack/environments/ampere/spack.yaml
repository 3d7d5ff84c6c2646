# A100, with the tensor tile.
spack:
  specs:
    - kokkr+cuda cuda_arch=80 ^openblas threads=openmp
  repos:
    - ../../spack_repo/kokkr
  concretizer:
    unify: true
