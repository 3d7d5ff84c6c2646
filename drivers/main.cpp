// The command line, and the way in which every command ends.
#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include <kokkr/base/error.hpp>
#include <kokkr/base/memory.hpp>
#include <kokkr/block/shape.hpp>

#include "command_line.hpp"
#include "commands.hpp"

namespace kokkr::driver {
namespace {

void add_green(CLI::App& app, Run& run, Command& command) {
  const auto arguments = std::make_shared<GreenArguments>();
  CLI::App* parser = app.add_subcommand(
      "green", "Green functions, densities of states and charges, by screened KKR");
  parser->add_option("input", arguments->input, "The problem")->required()->type_name("INPUT.toml");
  parser->add_option("-o,--output", arguments->output, "All results")->type_name("OUT.h5");
  parser->add_option("--plot", arguments->plot, "The density of states")->type_name("DOS.svg");
  parser->add_flag("--restart", arguments->restart,
                   "Go on from the output's checkpoint, if there is one");
  const CLI::Range seconds(0.0, 1e9, "");
  parser->add_option("--wall-time", arguments->wall_time, "Stop at a checkpoint after this time")
      ->type_name("SECONDS")
      ->check(seconds);
  parser
      ->add_option("--checkpoint-interval", arguments->checkpoint_interval,
                   "By default 5 % of the time so far, from 5 to 600")
      ->type_name("SECONDS")
      ->check(seconds);
  parser
      ->add_option(
          "--groups", arguments->groups,
          "Of ranks, to which energies, spins and k-points are dealt (default: what ends first)")
      ->type_name("N")
      ->check(CLI::Range(1, 1000000000, ""));
  add_memory(*parser, arguments->memory, "The most that a rank's batches take of its GPU or CPU");
  parser->add_flag("--cpu-helps", arguments->cpu_helps, "Beside a GPU, the cores take batches too");
  add_tile(*parser, arguments->tile);

  SystemToSave& system = arguments->system;
  CLI::Option* save =
      parser->add_option("--save-system", system.path, "Also save a linear system, for kokkr solve")
          ->type_name("PROBLEM.h5");
  parser->add_option("--save-energy", system.energy, "Its energy, counted from 0 (default 0)")
      ->needs(save);
  parser->add_option("--save-spin", system.spin, "Its spin, 0 for down (default) or 1 for up")
      ->needs(save);
  parser->add_option("--save-site", system.site, "Its one source (default all sources)")
      ->needs(save);
  on_choosing(*parser, green, arguments, run, command);
}

void add_solve(CLI::App& app, Run& run, Command& command) {
  const auto arguments = std::make_shared<SolveArguments>();
  CLI::App* parser = app.add_subcommand("solve", "Solve your own system A X = B");
  parser->add_option("problem", arguments->problem, "HDF5, Matrix Market or a KKRnano dump")
      ->required()
      ->type_name("FILE");
  parser->add_option("-o,--output", arguments->output, "X, with each column's residual and outcome")
      ->type_name("OUT.h5|OUT.mtx");
  parser->add_option("--rhs", arguments->rhs, "B; for Matrix Market, the default is A times ones")
      ->type_name("FILE");
  parser->add_option("--guess", arguments->guess, "A first guess of X")->type_name("FILE");
  parser->add_option("--block-size", arguments->block_size, "Cut A into blocks of this size")
      ->check(CLI::Range(1, max_block_size));
  add_choice(*parser, "--method", arguments->method,
             {Method::tfqmr, Method::sqmr, Method::automatic},
             "The default, auto, is sqmr if A = A^T");
  parser->add_option("--tolerance", arguments->tolerance,
                     "On each column's relative residual (default 1e-9)");
  parser->add_option("--max-iterations", arguments->max_iterations, "For each column")
      ->capture_default_str()
      ->check(CLI::Range(0, 1000000000));
  parser->add_option("--history", arguments->history, "The residual as the iteration goes on")
      ->type_name("FILE.csv");
  parser->add_flag("--check", arguments->check, "Compare with a dense LU on each source's zone");
  on_choosing(*parser, solve, arguments, run, command);
}

void add_report(CLI::App& parser, Run& run) {
  const std::vector<CLI::App*> commands = parser.get_subcommands({});
  for (CLI::App* inner : commands) add_report(*inner, run);
  if (!commands.empty()) return;
  parser.add_option("--report", run.report_path, "Status, flops, and seconds and joules per phase")
      ->type_name("FILE.json");
}

void add_commands(CLI::App& app, Run& run, Command& command) {
  add_green(app, run, command);
  add_solve(app, run, command);
  add_states_commands(app, run, command);
  add_model(app, run, command);
  app.add_subcommand("info", "Versions, back end, tile, vector width, ranks and their GPUs")
      ->callback([&] { command = [&] { return info(run); }; });
  add_report(app, run);
}

std::string_view status(Exit exit) {
  constexpr std::string_view names[] = {"converged", "environment failed", "bad input",
                                        "not converged", "stopped"};
  return names[static_cast<int>(exit)];
}

/// Turns any rank's failure into one message, and an exit code on all. Collective.
Exit guarded(const Command& command, Run& run) {
  Exit exit = Exit::environment;
  try {
    run.world.together([&] { exit = command(); });
    exit = static_cast<Exit>(
        static_cast<int>(run.world.reduce(static_cast<int>(exit), detail::Reduction::greatest)));
  } catch (const InputError& error) {
    exit = Exit::bad_input;
    run.report.message = error.what();
  } catch (const std::exception& error) {
    exit = Exit::environment;
    run.report.message = error.what();
  }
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
    if (!run.report_path.empty() && run.world.is_root())
      io::write_text(run.report_path, io::to_json(run.report));
    return Exit::done;
  };
  return guarded(write_report, run) == Exit::done ? exit : Exit::environment;
}

Exit run_command_line(std::vector<std::string> arguments) {
  const std::unique_ptr<detail::Communicator> world = detail::start_communicator();
  Run run(*world);
  const auto for_kokkos = std::stable_partition(
      arguments.begin(), arguments.end(),
      [](const std::string& word) { return word.rfind("--kokkos-", 0) != 0; });
  run.kokkos_options.assign(for_kokkos, arguments.end());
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
  return static_cast<int>(kokkr::driver::run_command_line({argv + 1, argv + argc}));
} catch (...) {  // not even a message could be printed
  return static_cast<int>(kokkr::driver::Exit::environment);
}
