kokkr_library(core_host HOST_ONLY SOURCES
  kokkr/base/memory.cpp
  kokkr/base/quadrature.cpp
  kokkr/base/version.cpp
  kokkr/block/pattern.cpp
  kokkr/block/scalar_matrix.cpp
  kokkr/block/schedule.cpp
  kokkr/block/shape.cpp
  kokkr/material/elements.cpp
  kokkr/material/free_atom.cpp
  kokkr/material/lda.cpp
  kokkr/material/neighbours.cpp
  kokkr/material/overlap.cpp
  kokkr/material/radial.cpp
  kokkr/material/structure.cpp
  PUBLIC_HEADERS
  kokkr/base/error.hpp
  kokkr/base/method.hpp
  kokkr/base/numbers.hpp
  kokkr/block/host_system.hpp
  kokkr/block/pattern.hpp
  kokkr/block/shape.hpp)
target_compile_features(kokkr_core_host PUBLIC cxx_std_17)
target_link_libraries(kokkr_core_host PRIVATE fmt::fmt)
set_source_files_properties(kokkr/base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS "KOKKR_VERSION=${PROJECT_VERSION};KOKKR_COMMIT=${KOKKR_COMMIT}")

kokkr_library(core SOURCES
  kokkr/base/device.cpp
  kokkr/base/runtime.cpp
  kokkr/block/describe.cpp
  kokkr/block/plan.cpp
  kokkr/block/product.cpp
  kokkr/block/storage.cpp
  kokkr/block/tile/vector_product.cpp
  PUBLIC_HEADERS
  kokkr/base/kokkos.hpp
  kokkr/block/matrix.hpp
  kokkr/block/plan_options.hpp
  kokkr/block/product.hpp
  kokkr/block/storage.hpp
  kokkr/block/vector.hpp)
target_link_libraries(kokkr_core PUBLIC kokkr::core_host Kokkos::kokkos)
