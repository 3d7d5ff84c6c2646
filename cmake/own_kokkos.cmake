# Sets Kokkos_ROOT and KokkosKernels_ROOT where cmake/choose-kokkos says so.
get_cmake_property(variables CACHE_VARIABLES)
list(FILTER variables INCLUDE REGEX "^(Kokkos.*_(ROOT|DIR)|CMAKE_PREFIX_PATH|CMAKE_CXX_COMPILER)$")
set(hints)
foreach(variable ${variables})
  string(REPLACE ";" "\\;" value "${${variable}}")
  list(APPEND hints "-D${variable}=${value}")
endforeach()
execute_process(COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/choose-kokkos ${hints}
                OUTPUT_VARIABLE choice COMMAND_ERROR_IS_FATAL ANY)
if(choice MATCHES "own=([^\n]+)")
  set(Kokkos_ROOT ${CMAKE_MATCH_1})
  set(KokkosKernels_ROOT ${CMAKE_MATCH_1})
endif()
