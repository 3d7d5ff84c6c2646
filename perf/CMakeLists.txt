find_package(benchmark REQUIRED)

add_executable(kokkr-bench
  benchmarks/apply.cpp
  benchmarks/iteration.cpp
  benchmarks/limits.cpp
  benchmarks/main.cpp
  benchmarks/memory.cpp
  benchmarks/vendor_kokkos_kernels.cpp
  benchmarks/workload.cpp)
kokkr_configure(kokkr-bench)
target_link_libraries(kokkr-bench PRIVATE kokkr::solvers Kokkos::kokkoskernels benchmark::benchmark)

set_source_files_properties(benchmarks/vendor_kokkos_kernels.cpp PROPERTIES
  COMPILE_OPTIONS "${KOKKR_QUIET_KOKKOS_KERNELS}")

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(kokkr-bench PRIVATE benchmarks/vendor_cusparse.cpp)
  target_link_libraries(kokkr-bench PRIVATE CUDA::cusparse)
endif()
