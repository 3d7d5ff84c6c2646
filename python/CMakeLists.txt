if(NOT KOKKR_ENABLE_HDF5)
  message(FATAL_ERROR "The Python package needs KOKKR_ENABLE_HDF5")
endif()
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folder})

nanobind_add_module(kokkr_python NB_SUPPRESS_WARNINGS arrays.cpp module.cpp)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
kokkr_configure(kokkr_python HOST_ONLY)
target_link_libraries(kokkr_python PRIVATE kokkr_commands HDF5::HDF5)

# With this folder on PYTHONPATH, the build is a whole package.
set(package ${CMAKE_CURRENT_BINARY_DIR}/kokkr)
set_target_properties(kokkr_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                              INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/kokkr kokkr/*.py* kokkr/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file ${files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/kokkr/${file} ${package}/${file} SYMBOLIC)
endforeach()

set(KOKKR_PYTHON_FOLDER lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages
    CACHE STRING "Where the package is installed, within the prefix")
list(TRANSFORM files PREPEND kokkr/)
install(FILES ${files} DESTINATION ${KOKKR_PYTHON_FOLDER}/kokkr COMPONENT python)
install(TARGETS kokkr_python DESTINATION ${KOKKR_PYTHON_FOLDER}/kokkr COMPONENT python)
if(BUILD_SHARED_LIBS)
  set(installed ${KOKKR_PYTHON_FOLDER}/kokkr)
  cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH to_libraries ${installed} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET kokkr_python APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
endif()
