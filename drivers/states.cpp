// kokkr states: the lowest eigenpairs of a Hamiltonian.
#include <kokkr/io/states_output.hpp>

#include "grid_run.hpp"

namespace kokkr::driver {

Exit states(const GridArguments& arguments, Run& run) {
  GridRun grid(arguments, false, run);
  grid.find_states();
  if (run.world.is_root()) {
    print_result(io::eigenvalue_table(grid.problem(), grid.results()));
    grid.write([](const io::Hdf5Writer& /*file*/) {});
  }
  return grid.judge();
}

}  // namespace kokkr::driver
