kokkr_library(solvers_host HOST_ONLY SOURCES
  kokkr/kkr/batch.cpp
  kokkr/kkr/batch_size.cpp
  kokkr/kkr/bessel.cpp
  kokkr/kkr/dyson.cpp
  kokkr/kkr/green.cpp
  kokkr/kkr/harmonics.cpp
  kokkr/kkr/reference.cpp
  kokkr/kkr/scattering.cpp
  kokkr/kkr/stated_system.cpp
  kokkr/kkr/structure_constants.cpp
  kokkr/krylov/accuracy.cpp
  kokkr/krylov/dense_check.cpp
  kokkr/krylov/monitor.cpp
  kokkr/krylov/options.cpp
  kokkr/krylov/tolerance.cpp)
target_link_libraries(kokkr_solvers_host PUBLIC kokkr::core_host PRIVATE fmt::fmt LAPACK::LAPACK)

kokkr_library(solvers SOURCES
  kokkr/kkr/machine.cpp
  kokkr/krylov/corrected_forms.cpp
  kokkr/krylov/device_engine.cpp
  kokkr/krylov/host_solver.cpp
  kokkr/krylov/solver.cpp
  kokkr/krylov/sqmr.cpp
  kokkr/krylov/tfqmr.cpp)
target_link_libraries(kokkr_solvers PUBLIC kokkr::solvers_host kokkr::core)
