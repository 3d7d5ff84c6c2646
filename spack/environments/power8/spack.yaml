# POWER8 with OpenMP.
spack:
  specs:
    - kokkr+openmp~cuda target=power8le ^openblas threads=openmp
  repos:
    - ../../spack_repo/kokkr
  concretizer:
    unify: true
    targets:
      host_compatible: false
