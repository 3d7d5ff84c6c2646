// Takes the place of mpi.cpp in a build without MPI.
#include <kokkr/parallel/communicator.hpp>

namespace kokkr::detail {

std::unique_ptr<Communicator> start_communicator() { return std::make_unique<Communicator>(); }

}  // namespace kokkr::detail
