// kokkr states: the lowest eigenpairs of a Hamiltonian.
#include <kokkr/results/states_output.hpp>

#include "states_run.hpp"

namespace kokkr::driver {

Exit states(const StatesArguments& arguments, Run& run) {
  StatesRun lowest(arguments, false, run);
  lowest.find_states();
  if (run.world.is_root()) {
    run.caller.print(io::eigenvalue_table(lowest.problem(), lowest.results()));
    lowest.write([](const io::Hdf5Writer& /*file*/) {});
  }
  return lowest.judge();
}

}  // namespace kokkr::driver
