# What the executable shares with the Python module.
add_library(kokkr_commands STATIC
  energy_log.cpp
  green.cpp
  green_words.cpp
  job.cpp
  progress.cpp
  run.cpp
  save_system.cpp
  scf.cpp
  scf_checkpoint.cpp
  solve.cpp)
kokkr_configure(kokkr_commands HOST_ONLY)
target_include_directories(kokkr_commands INTERFACE .)
target_link_libraries(kokkr_commands PUBLIC kokkr_linked_kernels kokkr_mpi kokkr::io kokkr::perf
                                            Threads::Threads)
if(SKBUILD)  # a wheel has the module alone
  return()
endif()

find_package(CLI11 REQUIRED)

# The one file that sees Kokkos.
add_library(kokkr_timed_kernels STATIC model/kernels.cpp)
kokkr_configure(kokkr_timed_kernels)
target_link_libraries(kokkr_timed_kernels PRIVATE kokkr_workload)
if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(kokkr_timed_kernels PRIVATE model/cublas.cpp)
  target_compile_definitions(kokkr_timed_kernels PRIVATE KOKKR_CUBLAS_VERSION=${CUDAToolkit_VERSION_MAJOR})
  target_link_libraries(kokkr_timed_kernels PRIVATE ${CMAKE_DL_LIBS})
endif()

foreach(machine power8 k40 p100 a100 h100)
  set(file ${PROJECT_SOURCE_DIR}/perf/machines/${machine}.toml)
  file(READ ${file} text)
  string(APPEND published "{\"${machine}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(model/published.hpp.in published.hpp @ONLY)

add_executable(kokkr
  info.cpp
  main.cpp
  model/energy.cpp
  model/fit.cpp
  model/inputs.cpp
  model/load_machine.cpp
  model/multiply_adds.cpp
  model/options.cpp
  model/predict.cpp
  model/roofline.cpp
  model/scaling.cpp
  model/survey.cpp
  model/sweep.cpp
  model/trial.cpp
  options.cpp
  poisson.cpp
  propagate.cpp
  shell.cpp
  states.cpp
  states_run.cpp)
kokkr_configure(kokkr HOST_ONLY)
target_include_directories(kokkr PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kokkr PRIVATE kokkr_timed_kernels kokkr_commands CLI11::CLI11)
add_executable(kokkr::kokkr ALIAS kokkr)
kokkr_install(kokkr)

add_subdirectory(tfqmrgpu)
