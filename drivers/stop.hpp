// When a batch system wants a run to end.
#pragma once

namespace kokkr::driver {

/// From now on SIGTERM and SIGUSR1 do not end the process, but are noted.
void catch_stop_signals();

bool stop_signalled();

}  // namespace kokkr::driver
