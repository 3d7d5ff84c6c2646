find_package(HDF5 REQUIRED COMPONENTS C)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)

kokkr_library(io HOST_ONLY SOURCES
  kokkr/io/green_input.cpp
  kokkr/io/green_output.cpp
  kokkr/io/hdf5_reader.cpp
  kokkr/io/hdf5_system.cpp
  kokkr/io/hdf5_writer.cpp
  kokkr/io/input.cpp
  kokkr/io/kkrnano_dump.cpp
  kokkr/io/matrix_market.cpp
  kokkr/io/must_potential.cpp
  kokkr/io/number.cpp
  kokkr/io/output_file.cpp
  kokkr/io/plot.cpp
  kokkr/io/potential_table.cpp
  kokkr/io/problem.cpp
  kokkr/io/report.cpp
  kokkr/io/solve_output.cpp
  kokkr/io/spelling.cpp
  kokkr/io/text.cpp
  kokkr/io/units.cpp)
target_link_libraries(kokkr_io
  PUBLIC kokkr::core_host fmt::fmt
  PRIVATE HDF5::HDF5 tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
