// Runs of the executable on any number of ranks.
#pragma once

#include <cstdlib>

#include <fmt/format.h>

namespace kokkr::test {

inline std::string mpiexec() {
  const char* program = std::getenv("KOKKR_MPIEXEC");
  return program != nullptr ? program : "";
}

#define KOKKR_NEEDS_RANKS() \
  if (mpiexec().empty()) GTEST_SKIP() << "KOKKR_MPIEXEC names no launcher"

/// The start of a command line. The variables are Open MPI's, for few cores and for containers.
inline std::string launcher(int ranks) {
  if (ranks == 1) return "";
  return fmt::format(
      "env OMPI_MCA_rmaps_base_oversubscribe=1 "
      "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
      "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 {} -n {} ",
      mpiexec(), ranks);
}

}  // namespace kokkr::test
