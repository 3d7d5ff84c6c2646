// The way in which every command starts and ends.
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <kokkr/base/error.hpp>
#include <kokkr/base/memory.hpp>

#include "command_line.hpp"
#include "shell.hpp"

namespace kokkr::driver {
namespace {

std::string_view status(Exit exit) {
  constexpr std::string_view names[] = {"converged", "environment failed", "bad input",
                                        "not converged", "stopped"};
  return names[static_cast<int>(exit)];
}

Exit guarded(const Command& command, Run& run) {
  const Exit exit = run.attempt(command);
  if (exit != Exit::done) run.tell("kokkr: " + run.report.message);
  return exit;
}

Exit finish(Exit exit, Run& run) {
  const auto check_printing = [] {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw ResourceError("cannot write to standard output");
    return Exit::done;
  };
  if (guarded(check_printing, run) != Exit::done) exit = Exit::environment;
  const auto write_report = [&] {
    run.report.exit_code = static_cast<int>(exit);
    run.report.status = status(exit);
    // A prediction has taken the place of the run's own seconds.
    io::Report::Figures& seconds =
        run.report.seconds.empty() ? run.report.seconds : run.report.groups["own_seconds"];
    seconds = run.phases.seconds();
    seconds["total"] = run.phases.total();
    run.report.figures.emplace(
        "host_bytes", run.world.reduce(detail::peak_host_bytes(), detail::Reduction::greatest));
    run.report.joules = run.energy.gather(run.world);
    if (run.report_path.empty() || !run.world.is_root()) return Exit::done;
    // After a failure it is not known which files the input names.
    const bool failed = exit == Exit::bad_input || exit == Exit::environment;
    if (!failed || !io::holds_other_than_a_report(run.report_path))
      io::write_text(run.report_path, io::to_json(run.report));
    return Exit::done;
  };
  return guarded(write_report, run) == Exit::done ? exit : Exit::environment;
}

Exit run_command_line(std::vector<std::string> arguments) {
  const std::unique_ptr<detail::Communicator> world = detail::start_communicator();
  Shell shell;
  Run run(*world, shell);
  const auto for_kokkos = std::stable_partition(
      arguments.begin(), arguments.end(),
      [](const std::string& word) { return word.rfind("--kokkos-", 0) != 0; });
  run.kokkos_options.assign(for_kokkos, arguments.end());
  // Else the number of threads is known only when Kokkos starts.
  if (world->size() == 1 && run.kokkos_options.empty() &&
      std::getenv("KOKKOS_NUM_THREADS") == nullptr)
    run.for_input = detail::before_kokkos;
  arguments.erase(for_kokkos, arguments.end());
  std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them

  CLI::App app("Green functions of very large systems.", "kokkr");
  app.set_version_flag("--version", detail::version());
  app.footer(
      "Every command also takes Kokkos' options; see kokkr info --kokkos-help.\n"
      "Exit codes: 0 done, 1 the environment failed, 2 bad input, 3 not converged, 4 stopped "
      "early.");
  app.require_subcommand(0, 1);
  Command command;
  add_commands(app, run, command);
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (world->is_root()) app.exit(error);
    return error.get_exit_code() == 0 ? Exit::done : Exit::bad_input;
  }
  if (!command) {
    run.tell(app.help());
    return Exit::bad_input;
  }
  for (const CLI::App* parser = &app; !parser->get_subcommands().empty();) {
    parser = parser->get_subcommands().front();
    run.report.command += (run.report.command.empty() ? "" : " ") + parser->get_name();
  }
  if (const std::optional<std::string> variable = detail::sign_of_other_ranks();
      variable && world->size() == 1) {
    run.tell(fmt::format(
        "kokkr: {} says that this is one of several ranks, but this kokkr was built without MPI, "
        "or "
        "with another than the launcher's, so each would do the whole job. Start it alone, or "
        "build it with this MPI. For separate jobs, unset the launcher's variables",
        *variable));
    return Exit::environment;
  }
  if (!run.report_path.empty()) run.measure_energy();
  return finish(guarded(command, run), run);
}

}  // namespace
}  // namespace kokkr::driver

int main(int argc, char** argv) try {
  // A closed pipe or a file-size limit is a failed write to report, not a reason to lose the
  // results.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  kokkr::driver::clear_up_on_signals();
  return static_cast<int>(kokkr::driver::run_command_line({argv + 1, argv + argc}));
} catch (...) {  // not even a message could be printed
  return static_cast<int>(kokkr::driver::Exit::environment);
}
