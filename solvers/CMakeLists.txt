kokkr_library(solvers_host HOST_ONLY SOURCES
  kokkr/direct/bloch.cpp
  kokkr/direct/dense_dyson.cpp
  kokkr/direct/direct.cpp
  kokkr/direct/lattice_sum.cpp
  kokkr/direct/mirrors.cpp
  kokkr/eigen/davidson.cpp
  kokkr/eigen/lanczos.cpp
  kokkr/eigen/lowest.cpp
  kokkr/eigen/ritz_states.cpp
  kokkr/eigen/rmm_diis.cpp
  kokkr/eigen/states_collector.cpp
  kokkr/green/allowance.cpp
  kokkr/green/bottom.cpp
  kokkr/green/choice.cpp
  kokkr/green/collate.cpp
  kokkr/green/division.cpp
  kokkr/green/fermi_search.cpp
  kokkr/green/ladder.cpp
  kokkr/green/observables.cpp
  kokkr/green/precision.cpp
  kokkr/green/request.cpp
  kokkr/green/solver.cpp
  kokkr/iterative/batch_size.cpp
  kokkr/iterative/feeder.cpp
  kokkr/iterative/job.cpp
  kokkr/iterative/operator_update.cpp
  kokkr/iterative/pipeline.cpp
  kokkr/iterative/rank_plan.cpp
  kokkr/iterative/stage.cpp
  kokkr/iterative/stated_system.cpp
  kokkr/iterative/timetable.cpp
  kokkr/kkr/barrier_fit.cpp
  kokkr/kkr/barriers.cpp
  kokkr/kkr/batch.cpp
  kokkr/kkr/cluster_equation.cpp
  kokkr/kkr/clusters.cpp
  kokkr/kkr/contour.cpp
  kokkr/kkr/dyson.cpp
  kokkr/kkr/geometry.cpp
  kokkr/kkr/interstitial.cpp
  kokkr/kkr/links.cpp
  kokkr/kkr/overlap.cpp
  kokkr/kkr/points.cpp
  kokkr/kkr/radial_equation.cpp
  kokkr/kkr/reference.cpp
  kokkr/kkr/scaling.cpp
  kokkr/kkr/scattering.cpp
  kokkr/kkr/structure_constants.cpp
  kokkr/kkr/truncation.cpp
  kokkr/krylov/accuracy.cpp
  kokkr/krylov/dense_check.cpp
  kokkr/krylov/monitor.cpp
  kokkr/krylov/options.cpp
  kokkr/krylov/tolerance.cpp
  kokkr/propagation/exponential.cpp
  kokkr/propagation/propagator.cpp
  kokkr/scf/cell.cpp
  kokkr/scf/density.cpp
  kokkr/scf/dielectric.cpp
  kokkr/scf/dos.cpp
  kokkr/scf/exchange.cpp
  kokkr/scf/loop.cpp
  kokkr/scf/loop_state.cpp
  kokkr/scf/madelung.cpp
  kokkr/scf/mixer.cpp
  kokkr/scf/output_potential.cpp
  kokkr/scf/start.cpp
  kokkr/scf/window.cpp)
target_link_libraries(kokkr_solvers_host PUBLIC kokkr::core_host PRIVATE fmt::fmt LAPACKE::LAPACKE Threads::Threads)

kokkr_library(solvers SOURCES
  kokkr/dense/dense_solver.cpp
  kokkr/device/host_solver.cpp
  kokkr/device/machine.cpp
  kokkr/eigen/eigensolver.cpp
  kokkr/eigen/resolution.cpp
  kokkr/green/plan.cpp
  kokkr/krylov/corrected_forms.cpp
  kokkr/krylov/device_engine.cpp
  kokkr/krylov/solver.cpp
  kokkr/krylov/sqmr.cpp
  kokkr/krylov/tfqmr.cpp
  kokkr/poisson/hartree.cpp
  kokkr/poisson/jacobi.cpp
  kokkr/scf/self_consistency.cpp
  PUBLIC_HEADERS
  kokkr/eigen/eigen_options.hpp
  kokkr/eigen/eigensolver.hpp
  kokkr/green/plan.hpp
  kokkr/krylov/options.hpp
  kokkr/krylov/solver.hpp
  kokkr/scf/self_consistency.hpp)
target_link_libraries(kokkr_solvers PUBLIC kokkr::solvers_host kokkr::core)

# For targets that link the kernels, but whose own files see no Kokkos.
add_library(kokkr_linked_kernels INTERFACE)
target_link_libraries(kokkr_linked_kernels INTERFACE $<LINK_ONLY:kokkr::solvers> kokkr::solvers_host)
set_target_properties(kokkr_linked_kernels PROPERTIES EXPORT_NAME linked_kernels)
install(TARGETS kokkr_linked_kernels EXPORT kokkr-targets)

kokkr_library(c HOST_ONLY
  SOURCES kokkr/bindings/caller_solver.cpp kokkr/bindings/kokkr.cpp
  PUBLIC_HEADERS kokkr/bindings/kokkr.h)
target_link_libraries(kokkr_c PRIVATE kokkr_linked_kernels fmt::fmt)

if(KOKKR_ENABLE_FORTRAN)
  kokkr_library(fortran HOST_ONLY FORTRAN_MODULE kokkr/bindings/kokkr.f90)
  target_link_libraries(kokkr_fortran PRIVATE kokkr::c)
endif()
