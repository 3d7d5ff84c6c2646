// When a batch system wants a run to end.
#pragma once

namespace kokkr::driver {

/// From now on SIGTERM and SIGUSR1 do not end the process, but are noted.
void catch_stop_signals();

bool stop_signalled();

/// From now on, a signal that ends the program leaves no temporary file and no lock behind.
void clear_up_on_signals();

}  // namespace kokkr::driver
