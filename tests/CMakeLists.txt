find_package(GTest REQUIRED)
include(GoogleTest)

set(KOKKR_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Reference data from other projects; tests that need it are skipped without it")

# Only these files see Kokkos. The other tests reach the kernels through support/device.hpp.
add_library(kokkr_kernel_tests OBJECT
  block/kokkos_kernels_test.cpp
  grid/hamiltonian_test.cpp
  kkr/resident_rows_test.cpp
  krylov/interface_test.cpp
  krylov/labels_test.cpp
  krylov/recurrence_test.cpp
  krylov/spread_test.cpp
  support/device.cpp
  wavelet/convolution_test.cpp)
kokkr_configure(kokkr_kernel_tests)
target_include_directories(kokkr_kernel_tests PRIVATE .)
target_link_libraries(kokkr_kernel_tests PRIVATE kokkr::solvers Kokkos::kokkoskernels GTest::gmock)
set_source_files_properties(block/kokkos_kernels_test.cpp PROPERTIES
  COMPILE_OPTIONS "${KOKKR_QUIET_KOKKOS_KERNELS}")

add_executable(kokkr-tests
  bindings/c_test.cpp
  block/pattern_test.cpp
  block/product_test.cpp
  gemm/split_gemm_test.cpp
  krylov/hard_cases_test.cpp
  krylov/property_test.cpp
  krylov/rounding_test.cpp
  krylov/solver_test.cpp
  planewave/augmentation_test.cpp
  support/main.cpp
  support/plain.cpp
  wavelet/daubechies_test.cpp)
kokkr_configure(kokkr-tests HOST_ONLY)
target_compile_options(kokkr-tests PRIVATE -Og)  # they take longer to optimise than to run
target_include_directories(kokkr-tests PRIVATE .)
target_link_libraries(kokkr-tests PRIVATE kokkr_kernel_tests kokkr::c kokkr::solvers_host fmt::fmt GTest::gmock)

if(KOKKR_ENABLE_MPI AND MPIEXEC_EXECUTABLE)
  set(launcher ${MPIEXEC_EXECUTABLE})
endif()
gtest_discover_tests(kokkr-tests
  DISCOVERY_MODE PRE_TEST
  NO_PRETTY_VALUES
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  PROPERTIES TIMEOUT 900 ENVIRONMENT KOKKR_TEST_DATA=${KOKKR_TEST_DATA}
             ENVIRONMENT KOKKR_MPIEXEC=${launcher}
             ENVIRONMENT OMP_NUM_THREADS=2 ENVIRONMENT OMP_PROC_BIND=false
             ENVIRONMENT OMP_WAIT_POLICY=passive)  # tests run side by side, and spinning threads starve each other

add_subdirectory(../drivers/examples examples)
get_directory_property(examples DIRECTORY ../drivers/examples BUILDSYSTEM_TARGETS)
foreach(example ${examples})
  kokkr_configure(${example})
endforeach()

# Who starts and ends Kokkos shows only in a process of its own.
add_executable(kokkr-lifetime-tests bindings/lifetime_test.cpp)
kokkr_configure(kokkr-lifetime-tests)
target_link_libraries(kokkr-lifetime-tests PRIVATE kokkr::c kokkr::core GTest::gtest_main)
gtest_discover_tests(kokkr-lifetime-tests DISCOVERY_MODE PRE_TEST)

# The tests of the kernels and the solvers end here. The others read the results from HDF5 files.
if(NOT KOKKR_ENABLE_HDF5)
  return()
endif()
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
target_sources(kokkr-tests PRIVATE
  drivers/bases_command_test.cpp
  drivers/cluster_test.cpp
  drivers/defaults_test.cpp
  drivers/density_command_test.cpp
  drivers/green_command_test.cpp
  drivers/grid_command_test.cpp
  drivers/model_command_test.cpp
  drivers/ranks_test.cpp
  drivers/safety_test.cpp
  drivers/solve_command_test.cpp
  drivers/tfqmrgpu_test.cpp
  drivers/wrong_numbers_test.cpp
  fuzz/corpus_test.cpp
  io/cube_test.cpp
  io/green_input_test.cpp
  io/juelich_test.cpp
  io/machine_file_test.cpp
  io/matrix_market_test.cpp
  io/output_test.cpp
  io/potential_test.cpp
  io/power_trace_test.cpp
  io/problem_test.cpp
  io/structure_test.cpp
  io/text_test.cpp
  kkr/accuracy_test.cpp
  kkr/barriers_test.cpp
  kkr/batches_test.cpp
  kkr/contour_test.cpp
  kkr/dense_test.cpp
  kkr/direct_test.cpp
  kkr/green_test.cpp
  kkr/k_points_test.cpp
  kkr/parts_test.cpp
  kkr/plan_test.cpp
  kkr/precision_test.cpp
  kkr/reference_values_test.cpp
  kkr/refinement_test.cpp
  material/atom_test.cpp
  material/spheres_test.cpp
  material/structure_test.cpp
  parallel/division_test.cpp
  perf/meter_test.cpp
  perf/model_test.cpp
  perf/trace_test.cpp
  scf/command_test.cpp
  scf/loop_test.cpp
  scf/sphere_test.cpp
  support/files.cpp)
target_link_libraries(kokkr-tests PRIVATE kokkr::tfqmrgpu kokkr::io kokkr::perf HDF5::HDF5 nlohmann_json::nlohmann_json)
if(KOKKR_ENABLE_GEMMI)
  target_compile_definitions(kokkr-tests PRIVATE KOKKR_WITH_GEMMI)
endif()
add_library(kokkr-fake-nvml MODULE perf/fake_nvml.cpp)
kokkr_configure(kokkr-fake-nvml HOST_ONLY)
add_library(kokkr-no-locks MODULE support/no_locks.cpp)
kokkr_configure(kokkr-no-locks HOST_ONLY)
add_dependencies(kokkr-tests kokkr kokkr-fake-nvml kokkr-no-locks)
if(TARGET on_ranks)
  add_dependencies(kokkr-tests on_ranks)
endif()
if(Kokkos_ENABLE_CUDA AND Kokkos_ENABLE_OPENMP AND Kokkos_VERSION VERSION_GREATER_EQUAL 4)
  target_compile_definitions(kokkr-tests PRIVATE KOKKR_HAS_HELPER)
endif()

# These need the packages of python/requirements.txt.
if(KOKKR_ENABLE_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  function(add_python_test name)
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} ${ARGN})
    set(environment PATH=$<TARGET_FILE_DIR:kokkr>:$ENV{PATH} PYTHONPATH=${PROJECT_BINARY_DIR}/python
        KOKKR_TEST_DATA=${KOKKR_TEST_DATA} KOKKR_MPIEXEC=${launcher} MPLBACKEND=agg
        OMP_NUM_THREADS=2 OMP_PROC_BIND=false OMP_WAIT_POLICY=passive)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}")
  endfunction()
  add_python_test(Examples.H5py ${PROJECT_SOURCE_DIR}/drivers/examples/solve_with_h5py.py)
  add_python_test(SolveCommand.H5py ${CMAKE_CURRENT_SOURCE_DIR}/drivers/h5py_test.py)
  foreach(subject calculator jobs plots processes solve tutorial)
    add_python_test(Python.${subject} -m pytest -p no:cacheprovider
                    ${CMAKE_CURRENT_SOURCE_DIR}/python/${subject}_test.py)
  endforeach()
endif()

# Always compiled; linked only by Clang, which has libFuzzer.
add_library(kokkr_fuzz_target OBJECT fuzz/target.cpp)
kokkr_configure(kokkr_fuzz_target HOST_ONLY)
target_include_directories(kokkr_fuzz_target PRIVATE .)
target_link_libraries(kokkr_fuzz_target PRIVATE kokkr::io)
if(KOKKR_BUILD_FUZZERS)
  foreach(parser cube green_input juelich_potential juelich_element kkrnano_dump machine matrix_market
                 must_potential potential_table power_trace structure)
    add_executable(kokkr-fuzz-${parser} fuzz/target.cpp)
    target_compile_definitions(kokkr-fuzz-${parser} PRIVATE KOKKR_PARSER="${parser}")
    target_include_directories(kokkr-fuzz-${parser} PRIVATE .)
    target_link_libraries(kokkr-fuzz-${parser} PRIVATE kokkr::io -fsanitize=fuzzer)
  endforeach()
endif()
