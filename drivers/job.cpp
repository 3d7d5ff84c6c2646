#include "job.hpp"

#include <kokkr/base/require.hpp>

#include "stop.hpp"

namespace kokkr::driver {

void begin_job(const JobArguments& arguments) {
  detail::require(
      arguments.keeps_checkpoint() || (!arguments.restart && std::isinf(arguments.wall_time)),
      "--restart and --wall-time need an output file, beside which the checkpoint goes");
  io::require_hdf5(arguments.output);
  if (arguments.keeps_checkpoint()) catch_stop_signals();
}

std::filesystem::path checkpoint_folder(const JobArguments& arguments, Run& run) {
  return run.world.broadcast(std::filesystem::absolute(arguments.output + ".checkpoint"));
}

detail::Setting job_setting(const JobArguments& arguments, Run& run) {
  detail::Setting setting = detail::find_setting(arguments.execution, run.world, run.phases);
  for (int rank = 0; rank < run.world.size() && run.world.size() > 1; ++rank)
    run.tell(fmt::format("rank {}: {}", rank, setting.placement.ranks[rank]));
  if (arguments.execution.cpu_helps && !setting.helper)
    run.tell("--cpu-helps does nothing here: it needs a GPU, and Kokkos 4 or later with OpenMP");
  setting.stop = [&arguments, &run](int batches) {
    return stop_signalled() || (batches > 0 && run.phases.total() >= arguments.wall_time);
  };
  return setting;
}

void understand(const std::string& line, Run& run) {
  run.tell(line);
  run.report.notes["understood"].push_back(line);
}

Exit stopped_early(const JobArguments& arguments, Run& run) {
  run.report.message =
      fmt::format("stopped early, with the finished work in {}.checkpoint; go on with --restart",
                  arguments.output);
  return Exit::stopped;
}

}  // namespace kokkr::driver
