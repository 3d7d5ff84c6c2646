#include "job.hpp"

#include <kokkr/base/require.hpp>
#include <kokkr/input/input.hpp>

namespace kokkr::driver {

void begin_job(const JobArguments& arguments, Run& run) {
  detail::require(
      arguments.keeps_checkpoint() || (!arguments.restart && std::isinf(arguments.wall_time)),
      "--restart and --wall-time need an output file, beside which the checkpoint goes");
  io::require_hdf5(arguments.output);
  if (arguments.keeps_checkpoint()) run.caller.allow_stops();
}

io::TextFile input_of(const JobArguments& arguments) {
  return arguments.text ? io::TextFile{"", *arguments.text}
                        : io::read_text(arguments.input, io::max_input_bytes);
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
    return run.caller.wants_stop() || (batches > 0 && run.phases.total() >= arguments.wall_time);
  };
  return setting;
}

void understand(const std::string& line, Run& run) {
  run.tell(line);
  run.report.notes["understood"].push_back(line);
}

Exit stopped_early(const JobArguments& arguments, Run& run) {
  run.report.message =
      !arguments.keeps_checkpoint()
          ? "stopped early"
          : fmt::format(
                "stopped early, with the finished work in {}.checkpoint; go on with --restart",
                arguments.output);
  return Exit::stopped;
}

}  // namespace kokkr::driver
