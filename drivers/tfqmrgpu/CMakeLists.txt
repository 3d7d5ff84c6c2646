kokkr_library(tfqmrgpu HOST_ONLY
  SOURCES stand_in.cpp stop.cpp
  PUBLIC_HEADERS kokkr/tfqmrgpu.h
  FORTRAN_MODULE tfqmrgpu.f90)
target_link_libraries(kokkr_tfqmrgpu PRIVATE kokkr::c kokkr::io kokkr_linked_kernels)
if(KOKKR_ENABLE_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
  target_link_libraries(kokkr_tfqmrgpu PRIVATE MPI::MPI_C)
  target_compile_definitions(kokkr_tfqmrgpu PRIVATE KOKKR_WITH_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
