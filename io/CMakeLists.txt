find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)

kokkr_library(io HOST_ONLY SOURCES
  kokkr/formats/cube.cpp
  kokkr/formats/juelich_output.cpp
  kokkr/formats/juelich_potential.cpp
  kokkr/formats/kkrnano_dump.cpp
  kokkr/formats/lammps_data.cpp
  kokkr/formats/lammps_dump.cpp
  kokkr/formats/matrix_market.cpp
  kokkr/formats/must_potential.cpp
  kokkr/formats/poscar.cpp
  kokkr/formats/potential.cpp
  kokkr/formats/potential_table.cpp
  kokkr/formats/structure_file.cpp
  kokkr/formats/xyz.cpp
  kokkr/formats/xyz_comment.cpp
  kokkr/input/basis_input.cpp
  kokkr/input/energies_input.cpp
  kokkr/input/green_input.cpp
  kokkr/input/grid_input.cpp
  kokkr/input/input.cpp
  kokkr/input/machine_file.cpp
  kokkr/input/options_input.cpp
  kokkr/input/poisson_input.cpp
  kokkr/input/scf_input.cpp
  kokkr/input/species_input.cpp
  kokkr/input/states_input.cpp
  kokkr/input/structure_input.cpp
  kokkr/io/problem.cpp
  kokkr/results/checkpoint.cpp
  kokkr/results/green_description.cpp
  kokkr/results/green_output.cpp
  kokkr/results/green_plots.cpp
  kokkr/results/green_summary.cpp
  kokkr/results/plot_json.cpp
  kokkr/results/plot_svg.cpp
  kokkr/results/report.cpp
  kokkr/results/scf_plots.cpp
  kokkr/results/scf_summary.cpp
  kokkr/results/solve_output.cpp
  kokkr/results/states_output.cpp
  kokkr/text/hidden_file.cpp
  kokkr/text/number.cpp
  kokkr/text/output_file.cpp
  kokkr/text/text.cpp
  kokkr/text/units.cpp
  kokkr/trace/double_counting.cpp
  kokkr/trace/power_trace.cpp
  kokkr/trace/table.cpp
  PUBLIC_HEADERS
  kokkr/io/problem.hpp)
target_link_libraries(kokkr_io
  PUBLIC kokkr::core_host $<BUILD_INTERFACE:fmt::fmt>
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(KOKKR_ENABLE_GEMMI)
  target_sources(kokkr_io PRIVATE kokkr/formats/cif.cpp)
  target_include_directories(kokkr_io SYSTEM PRIVATE ${GEMMI_INCLUDE_DIR})
else()
  target_sources(kokkr_io PRIVATE kokkr/formats/cif_absent.cpp)
endif()

if(KOKKR_ENABLE_HDF5)
  find_package(HDF5 1.10 REQUIRED COMPONENTS C)
  target_sources(kokkr_io PRIVATE
    kokkr/formats/hdf5_system.cpp
    kokkr/hdf5/checksum.cpp
    kokkr/hdf5/reader.cpp
    kokkr/hdf5/shared_file.cpp
    kokkr/hdf5/writer.cpp
    kokkr/results/checkpoint_part.cpp
    kokkr/results/finished_green.cpp
    kokkr/results/scf_output.cpp
    kokkr/results/scf_state.cpp
    kokkr/results/stored_plots.cpp)
  target_link_libraries(kokkr_io PRIVATE HDF5::HDF5)
  if(HDF5_IS_PARALLEL)  # its header includes MPI's
    find_package(MPI REQUIRED COMPONENTS C)
    target_link_libraries(kokkr_io PUBLIC $<BUILD_INTERFACE:MPI::MPI_C>)
    target_compile_definitions(kokkr_io PUBLIC "$<BUILD_INTERFACE:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>")
  endif()
else()
  target_sources(kokkr_io PRIVATE kokkr/hdf5/absent.cpp)
endif()
