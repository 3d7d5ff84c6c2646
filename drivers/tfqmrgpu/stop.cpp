#include "stop.hpp"

#include <cstdio>
#include <cstdlib>

#ifdef KOKKR_WITH_MPI
#include <mpi.h>
#endif

namespace kokkr::stand_in {

void stop(int code, std::string_view message) noexcept {
  std::fprintf(stderr, "kokkr, standing in for tfQMRgpu: %.*s\n", static_cast<int>(message.size()),
               message.data());
  std::fflush(nullptr);
#ifdef KOKKR_WITH_MPI
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started != 0 && ended == 0) MPI_Abort(MPI_COMM_WORLD, code);
#endif
  std::exit(code);
}

}  // namespace kokkr::stand_in
