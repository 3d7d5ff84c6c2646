find_package(CLI11 REQUIRED)

add_executable(kokkr green.cpp info.cpp main.cpp progress.cpp save_system.cpp solve.cpp stop.cpp)
kokkr_configure(kokkr HOST_ONLY)
target_link_libraries(kokkr PRIVATE kokkr_linked_kernels kokkr_ranks kokkr::io CLI11::CLI11)
add_executable(kokkr::kokkr ALIAS kokkr)
kokkr_install(kokkr)

add_subdirectory(tfqmrgpu)
