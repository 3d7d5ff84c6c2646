find_package(CLI11 REQUIRED)

# The driver links the kernels, but its own files see no Kokkos.
add_library(kokkr_linked_kernels INTERFACE)
target_link_libraries(kokkr_linked_kernels INTERFACE $<LINK_ONLY:kokkr::solvers>)

add_executable(kokkr green.cpp info.cpp main.cpp progress.cpp solve.cpp)
kokkr_configure(kokkr HOST_ONLY)
target_link_libraries(kokkr PRIVATE kokkr_linked_kernels kokkr::solvers_host kokkr::io CLI11::CLI11)
