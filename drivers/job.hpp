// What `kokkr green` and `kokkr scf` share: a long job on many ranks, which may be stopped.
#pragma once

#include <kokkr/green/request.hpp>
#include <kokkr/text/text.hpp>

#include "commands.hpp"

namespace kokkr::driver {

/// Checks the options, and from now on lets signals ask for a stop if there is a checkpoint.
void begin_job(const JobArguments& arguments, Run& run);

io::TextFile input_of(const JobArguments& arguments);

/// As the root sees it, since the ranks may have started in different folders. Collective.
std::filesystem::path checkpoint_folder(const JobArguments& arguments, Run& run);

/// Says where the ranks are. It stops on a signal or after the wall time, but not before one batch
/// is done, so that a chain of short runs comes to an end. Collective.
detail::Setting job_setting(const JobArguments& arguments, Run& run);

/// Tells a line of what was understood, and puts it into the report.
void understand(const std::string& line, Run& run);

Exit stopped_early(const JobArguments& arguments, Run& run);

}  // namespace kokkr::driver
