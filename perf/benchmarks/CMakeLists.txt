find_package(benchmark REQUIRED)

add_executable(kokkr-bench
  apply.cpp
  bases.cpp
  grids.cpp
  iteration.cpp
  limits.cpp
  main.cpp
  memory.cpp
  split_gemm.cpp
  vendor_kokkos_kernels.cpp)
kokkr_configure(kokkr-bench)
target_link_libraries(kokkr-bench PRIVATE kokkr_workload Kokkos::kokkoskernels benchmark::benchmark)

set_source_files_properties(vendor_kokkos_kernels.cpp PROPERTIES
  COMPILE_OPTIONS "${KOKKR_QUIET_KOKKOS_KERNELS}")

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(kokkr-bench PRIVATE vendor_cusparse.cpp)
  target_link_libraries(kokkr-bench PRIVATE CUDA::cusparse)
endif()
