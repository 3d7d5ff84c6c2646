# The settings that all of the project's targets share.

# Kokkos sends every file of a target that links it through nvcc, which is slow and refuses toml++.
# So code that needs no Views sits in targets marked HOST_ONLY.
function(kokkr_configure target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOST_ONLY" "" "")
  target_compile_features(${target} PRIVATE cxx_std_17)
  # No fast-math: the solver must see NaN, and sums must keep their order.
  set(flags -Wall -Wextra -ffp-contract=fast)
  if(KOKKR_WERROR)
    list(APPEND flags -Werror)
  endif()
  if(KOKKR_NATIVE AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc|powerpc)")
    list(APPEND flags -mcpu=native)
  elseif(KOKKR_NATIVE)
    list(APPEND flags -march=native)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<OR:$<COMPILE_LANGUAGE:C,CXX>,$<COMPILE_LANG_AND_ID:Fortran,GNU>>:${flags}>")
  if(arg_HOST_ONLY AND CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:--host-only>)
  endif()
  if(CMAKE_UNITY_BUILD)  # deferred until the target has all its sources
    cmake_language(EVAL CODE "cmake_language(DEFER CALL kokkr_unite_folders ${target})")
  endif()
endfunction()

# A unity build joins the files of one folder, whose private names differ, and no others.
function(kokkr_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  # GCC takes the included sources for headers, in which it warns of private types.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# MPI's C interface, without its C++ one.
function(kokkr_link_mpi target scope)
  find_package(MPI REQUIRED COMPONENTS C)
  target_link_libraries(${target} ${scope} MPI::MPI_C)
  target_compile_definitions(${target} ${scope} KOKKR_WITH_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endfunction()

# Installs a target so that its prefix can be moved.
function(kokkr_install target)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN $ORIGIN/${to_libraries})
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} EXPORT kokkr-targets)
endfunction()

# kokkr_library(name [HOST_ONLY] SOURCES ... [PUBLIC_HEADERS ...] [FORTRAN_MODULE file]) makes and
# installs kokkr::name, with headers under this folder. Only the public ones are installed.
function(kokkr_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FORTRAN_MODULE" "SOURCES;PUBLIC_HEADERS")
  set(target kokkr_${name})
  add_library(${target} ${arg_SOURCES})
  add_library(kokkr::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  kokkr_configure(${target} ${arg_UNPARSED_ARGUMENTS})
  kokkr_install(${target})
  if(BUILD_SHARED_LIBS AND Kokkos_ENABLE_CUDA AND name MATCHES "^(c|fortran|tfqmrgpu)$")
    # Their users do not link Kokkos, and so lack its stub for the driver, which a login node has not.
    target_link_options(${target} INTERFACE LINKER:--allow-shlib-undefined)
  endif()
  foreach(header ${arg_PUBLIC_HEADERS})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
  endforeach()

  if(arg_FORTRAN_MODULE AND KOKKR_ENABLE_FORTRAN)
    set(built ${CMAKE_CURRENT_BINARY_DIR}/modules)
    set(installed ${CMAKE_INSTALL_INCLUDEDIR}/kokkr/modules)
    target_sources(${target} PRIVATE ${arg_FORTRAN_MODULE})
    set_target_properties(${target} PROPERTIES Fortran_MODULE_DIRECTORY ${built})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${built}> $<INSTALL_INTERFACE:${installed}>)
    install(DIRECTORY ${built}/ DESTINATION ${installed})
  endif()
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
