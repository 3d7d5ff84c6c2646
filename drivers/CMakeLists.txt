find_package(CLI11 REQUIRED)

add_executable(kokkr green.cpp info.cpp main.cpp progress.cpp solve.cpp)
kokkr_configure(kokkr HOST_ONLY)
target_link_libraries(kokkr PRIVATE kokkr_linked_kernels kokkr::io CLI11::CLI11)
add_executable(kokkr::kokkr ALIAS kokkr)
kokkr_install(kokkr)

add_subdirectory(tfqmrgpu)
