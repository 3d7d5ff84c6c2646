# The settings that all of the project's targets share.

# Kokkos sends every file of a target that links it through nvcc, which is slow and refuses toml++.
# So code that needs no Views sits in targets marked HOST_ONLY.
function(kokkr_configure target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOST_ONLY" "" "")
  target_compile_features(${target} PUBLIC cxx_std_17)
  # No fast-math: the solver must see NaN, and sums must keep their order.
  target_compile_options(${target} PRIVATE -Wall -Wextra -ffp-contract=fast)
  if(KOKKR_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(KOKKR_NATIVE AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc|powerpc)")
    target_compile_options(${target} PRIVATE -mcpu=native)
  elseif(KOKKR_NATIVE)
    target_compile_options(${target} PRIVATE -march=native)
  endif()
  if(arg_HOST_ONLY AND CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
endfunction()

# kokkr_library(name [HOST_ONLY] SOURCES ...) makes kokkr::name, with headers under this folder.
function(kokkr_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES")
  add_library(kokkr_${name} ${arg_SOURCES})
  add_library(kokkr::${name} ALIAS kokkr_${name})
  target_include_directories(kokkr_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  kokkr_configure(kokkr_${name} ${arg_UNPARSED_ARGUMENTS})
endfunction()

# For files that instantiate Kokkos Kernels' sparse product, in which GCC sees an unset array.
set(KOKKR_QUIET_KOKKOS_KERNELS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# The commit, for `kokkr info`, output files and benchmark results.
set(KOKKR_COMMIT unknown)
if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  execute_process(COMMAND git rev-parse --short HEAD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE KOKKR_COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS .git/logs/HEAD)
endif()
