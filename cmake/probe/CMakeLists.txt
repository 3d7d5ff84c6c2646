# Tells choose-kokkos whether the user has brought a Kokkos, and Kokkos Kernels with it.
cmake_minimum_required(VERSION 3.21)
project(probe LANGUAGES CXX)

find_package(Kokkos QUIET)
# Debian's binary package has the Serial back end only, and nobody chooses it by having it there.
if(Kokkos_FOUND AND NOT Kokkos_DIR MATCHES "^(/usr)?/lib/")
  message(STATUS "Kokkos_DIR=${Kokkos_DIR}")
  find_package(KokkosKernels QUIET)
  if(KokkosKernels_FOUND)
    message(STATUS "KokkosKernels_DIR=${KokkosKernels_DIR}")
  endif()
endif()
