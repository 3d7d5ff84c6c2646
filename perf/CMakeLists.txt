kokkr_library(perf HOST_ONLY SOURCES
  kokkr/perf/exchange.cpp
  kokkr/perf/fit.cpp
  kokkr/perf/footprint.cpp
  kokkr/perf/linux_sensors.cpp
  kokkr/perf/meter.cpp
  kokkr/perf/nvml.cpp
  kokkr/perf/portion.cpp
  kokkr/perf/prediction.cpp
  kokkr/perf/trace_energy.cpp
  PUBLIC_HEADERS
  kokkr/perf/exchange.hpp
  kokkr/perf/meter.hpp
  kokkr/perf/sensors.hpp)
target_link_libraries(kokkr_perf
  PUBLIC kokkr::core_host
  PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
install(DIRECTORY machines DESTINATION ${CMAKE_INSTALL_DATADIR}/kokkr)

# What both the benchmarks and `kokkr model roofline` time.
add_library(kokkr_workload STATIC workload/workload.cpp)
kokkr_configure(kokkr_workload)
target_include_directories(kokkr_workload PUBLIC .)
target_link_libraries(kokkr_workload PUBLIC kokkr::solvers)

if(KOKKR_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
