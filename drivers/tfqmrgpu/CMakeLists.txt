kokkr_library(tfqmrgpu HOST_ONLY
  SOURCES stand_in.cpp stop.cpp
  PUBLIC_HEADERS kokkr/tfqmrgpu.h
  FORTRAN_MODULE tfqmrgpu.f90)
target_link_libraries(kokkr_tfqmrgpu PRIVATE kokkr::c kokkr::io kokkr_linked_kernels)
if(KOKKR_ENABLE_MPI)
  kokkr_link_mpi(kokkr_tfqmrgpu PRIVATE)
endif()
