kokkr_library(core_host HOST_ONLY SOURCES
  kokkr/base/memory.cpp
  kokkr/base/recycler.cpp
  kokkr/base/version.cpp
  kokkr/block/pattern.cpp
  kokkr/block/scalar_matrix.cpp
  kokkr/block/schedule.cpp
  kokkr/block/shape.cpp
  kokkr/field/field.cpp
  kokkr/gemm/share_tuner.cpp
  kokkr/grid/domain.cpp
  kokkr/grid/projectors.cpp
  kokkr/grid/slabs.cpp
  kokkr/grid/stencil_plan.cpp
  kokkr/material/candidates.cpp
  kokkr/material/elements.cpp
  kokkr/material/equivalence.cpp
  kokkr/material/free_atom.cpp
  kokkr/material/functional.cpp
  kokkr/material/holes.cpp
  kokkr/material/lda.cpp
  kokkr/material/neighbours.cpp
  kokkr/material/radial.cpp
  kokkr/material/sphere_mesh.cpp
  kokkr/material/sphere_states.cpp
  kokkr/material/structure.cpp
  kokkr/material/symmetry.cpp
  kokkr/material/voronoi.cpp
  kokkr/math/faddeeva.cpp
  kokkr/math/harmonics.cpp
  kokkr/math/quadrature.cpp
  kokkr/math/small_matrix.cpp
  kokkr/parallel/communicator.cpp
  kokkr/parallel/partition.cpp
  kokkr/planewave/sphere.cpp
  kokkr/problem/energies.cpp
  kokkr/problem/green_options.cpp
  kokkr/problem/potentials.cpp
  kokkr/problem/records.cpp
  kokkr/problem/scf_options.cpp
  kokkr/problem/spheres.cpp
  kokkr/wavelet/daubechies.cpp
  PUBLIC_HEADERS
  kokkr/base/compiler.hpp
  kokkr/base/error.hpp
  kokkr/base/method.hpp
  kokkr/base/numbers.hpp
  kokkr/base/recycler.hpp
  kokkr/block/host_system.hpp
  kokkr/block/pattern.hpp
  kokkr/block/plan_options.hpp
  kokkr/block/shape.hpp
  kokkr/material/radial.hpp
  kokkr/material/structure.hpp
  kokkr/math/vector3.hpp
  kokkr/parallel/for_each.hpp
  kokkr/problem/energies.hpp
  kokkr/problem/green_options.hpp
  kokkr/problem/green_results.hpp
  kokkr/problem/potentials.hpp
  kokkr/problem/scf_options.hpp
  kokkr/problem/scf_results.hpp
  kokkr/problem/spheres.hpp)
target_compile_features(kokkr_core_host PUBLIC cxx_std_17)
target_link_libraries(kokkr_core_host PRIVATE fmt::fmt LAPACKE::LAPACKE Threads::Threads)
kokkr_link_optional(kokkr_core_host LIBXC)
kokkr_link_optional(kokkr_core_host SPGLIB)
set_source_files_properties(kokkr/base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS "KOKKR_VERSION=${PROJECT_VERSION};KOKKR_COMMIT=${KOKKR_COMMIT}")

kokkr_library(core SOURCES
  kokkr/base/device.cpp
  kokkr/base/runtime.cpp
  kokkr/block/plan.cpp
  kokkr/block/product.cpp
  kokkr/block/spread.cpp
  kokkr/block/storage.cpp
  kokkr/block/tile/vector_product.cpp
  kokkr/info/describe.cpp
  kokkr/fft/${kokkr_fft_source}
  kokkr/fft/host_fft.cpp
  kokkr/gemm/gemm_pipeline.cpp
  kokkr/gemm/split_gemm.cpp
  kokkr/grid/grid_basis.cpp
  kokkr/grid/grid_operator.cpp
  kokkr/grid/hamiltonian.cpp
  kokkr/parallel/host_threads.cpp
  kokkr/parallel/placement.cpp
  kokkr/planewave/augmentation.cpp
  kokkr/planewave/wave_basis.cpp
  kokkr/planewave/wave_projectors.cpp
  kokkr/planewave/wave_transform.cpp
  kokkr/states/redistribution.cpp
  kokkr/states/sampled.cpp
  kokkr/states/state_space.cpp
  kokkr/states/subspace.cpp
  kokkr/wavelet/convolution.cpp
  kokkr/wavelet/wavelet_basis.cpp
  kokkr/wavelet/wavelet_operator.cpp
  PUBLIC_HEADERS
  kokkr/base/kokkos.hpp
  kokkr/block/matrix.hpp
  kokkr/block/product.hpp
  kokkr/block/storage.hpp
  kokkr/block/vector.hpp
  kokkr/gemm/split_gemm.hpp
  kokkr/grid/hamiltonian.hpp
  kokkr/planewave/augmentation.hpp)
target_link_libraries(kokkr_core PUBLIC kokkr::core_host Kokkos::kokkos
                      PRIVATE LAPACKE::LAPACKE Threads::Threads ${kokkr_fft_library})
if(kokkr_fft_source STREQUAL fftw.cpp)
  target_include_directories(kokkr_core SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
endif()
if(KOKKR_ENABLE_KERNELS)
  target_sources(kokkr_core PRIVATE kokkr/gemm/device_gemm.cpp)
  target_link_libraries(kokkr_core PRIVATE Kokkos::kokkoskernels)
else()
  target_sources(kokkr_core PRIVATE kokkr/gemm/device_gemm_absent.cpp)
endif()

# Apart, so that only a program that starts ranks links MPI. Another may bring an MPI of its own.
if(KOKKR_ENABLE_MPI)
  kokkr_library(mpi HOST_ONLY SOURCES kokkr/parallel/mpi.cpp PUBLIC_HEADERS kokkr/parallel/mpi.hpp)
  kokkr_link_mpi(kokkr_mpi PUBLIC)
else()
  add_library(kokkr_mpi STATIC kokkr/parallel/mpi_absent.cpp)
  kokkr_configure(kokkr_mpi HOST_ONLY)
endif()
target_link_libraries(kokkr_mpi PUBLIC kokkr::core_host)
