find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)

kokkr_library(io HOST_ONLY SOURCES
  kokkr/io/basis_input.cpp
  kokkr/io/checkpoint.cpp
  kokkr/io/csv.cpp
  kokkr/io/cube.cpp
  kokkr/io/energies_input.cpp
  kokkr/io/green_input.cpp
  kokkr/io/green_output.cpp
  kokkr/io/green_summary.cpp
  kokkr/io/grid_input.cpp
  kokkr/io/input.cpp
  kokkr/io/juelich_potential.cpp
  kokkr/io/kkrnano_dump.cpp
  kokkr/io/machine_file.cpp
  kokkr/io/matrix_market.cpp
  kokkr/io/must_potential.cpp
  kokkr/io/named_files.cpp
  kokkr/io/number.cpp
  kokkr/io/output_file.cpp
  kokkr/io/plot.cpp
  kokkr/io/poisson_input.cpp
  kokkr/io/poscar.cpp
  kokkr/io/potential_table.cpp
  kokkr/io/power_trace.cpp
  kokkr/io/problem.cpp
  kokkr/io/report.cpp
  kokkr/io/solve_output.cpp
  kokkr/io/species_input.cpp
  kokkr/io/spelling.cpp
  kokkr/io/states_input.cpp
  kokkr/io/states_output.cpp
  kokkr/io/structure_file.cpp
  kokkr/io/structure_input.cpp
  kokkr/io/text.cpp
  kokkr/io/timestamp.cpp
  kokkr/io/trace_columns.cpp
  kokkr/io/units.cpp
  kokkr/io/xyz.cpp
  PUBLIC_HEADERS
  kokkr/io/problem.hpp)
target_link_libraries(kokkr_io
  PUBLIC kokkr::core_host $<BUILD_INTERFACE:fmt::fmt>
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(KOKKR_ENABLE_HDF5)
  find_package(HDF5 1.10 REQUIRED COMPONENTS C)
  target_sources(kokkr_io PRIVATE
    kokkr/io/checkpoint_part.cpp
    kokkr/io/hdf5_reader.cpp
    kokkr/io/hdf5_system.cpp
    kokkr/io/hdf5_writer.cpp
    kokkr/io/shared_hdf5.cpp)
  target_link_libraries(kokkr_io PRIVATE HDF5::HDF5)
  if(HDF5_IS_PARALLEL)  # its header includes MPI's
    find_package(MPI REQUIRED COMPONENTS C)
    target_link_libraries(kokkr_io PUBLIC $<BUILD_INTERFACE:MPI::MPI_C>)
    target_compile_definitions(kokkr_io PUBLIC "$<BUILD_INTERFACE:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>")
  endif()
else()
  target_sources(kokkr_io PRIVATE kokkr/io/hdf5_absent.cpp)
endif()
