// The command lines of all commands but kokkr model.
#include <kokkr/block/shape.hpp>

#include "command_line.hpp"
#include "commands.hpp"

namespace kokkr::driver {
namespace {

void add_memory(CLI::App& parser, std::optional<double>& bytes, const char* help) {
  parser
      .add_option_function<double>(
          "--memory", [&bytes](double size) { bytes = 1e9 * size; }, help)
      ->type_name("GB")
      ->check(between(1e-6, 1e9));
}

void add_job(CLI::App& parser, JobArguments& arguments) {
  parser.add_option("input", arguments.input, "The problem")->required()->type_name("INPUT.toml");
  parser.add_option("-o,--output", arguments.output, "All results")->type_name("OUT.h5");
  parser.add_option("--plot", arguments.plot, "The main results")->type_name("PLOT.svg");
  parser.add_flag("--restart", arguments.restart,
                  "Go on from the output's checkpoint, if there is one");
  const CLI::Validator seconds = between(0, 1e9);
  parser.add_option("--wall-time", arguments.wall_time, "Stop at a checkpoint after this time")
      ->type_name("SECONDS")
      ->check(seconds);
  parser
      .add_option("--checkpoint-interval", arguments.checkpoint_interval,
                  "By default 5 % of the time so far, from 5 to 600")
      ->type_name("SECONDS")
      ->check(seconds);
  parser
      .add_option(
          "--groups", arguments.execution.groups,
          "Of ranks, to which energies, spins and k-points are dealt (default: what ends first)")
      ->type_name("N")
      ->check(CLI::Range(1, 1000000000, ""));
  add_memory(parser, arguments.execution.memory,
             "The most that a rank's batches take of its GPU or CPU");
  parser.add_flag("--cpu-helps", arguments.execution.cpu_helps,
                  "Beside a GPU, the cores take batches too");
  add_tile(parser, arguments.execution.tile);
}

void add_scf(CLI::App& app, Run& run, Command& command) {
  const auto arguments = std::make_shared<ScfArguments>();
  CLI::App* parser = app.add_subcommand(
      "scf",
      "Self-consistent potentials, energies, moments and exchange couplings, from a structure");
  add_job(*parser, *arguments);
  parser
      ->add_option("--juelich", arguments->juelich,
                   "The potentials, in the format of the Juelich codes")
      ->type_name("FILE");
  on_choosing(*parser, scf, arguments, run, command);
}

void add_green(CLI::App& app, Run& run, Command& command) {
  const auto arguments = std::make_shared<GreenArguments>();
  CLI::App* parser = app.add_subcommand(
      "green", "Green functions, densities of states and charges, by screened KKR");
  add_job(*parser, *arguments);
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

void add_states_commands(CLI::App& app, Run& run, Command& command) {
  const auto arguments = std::make_shared<StatesArguments>();
  const auto add = [&](const char* name, const char* help,
                       Exit (*function)(const StatesArguments&, Run&)) {
    CLI::App* parser = app.add_subcommand(name, help);
    parser->add_option("input", arguments->input, "The problem")
        ->required()
        ->type_name("INPUT.toml");
    parser->add_option("-o,--output", arguments->output, "All results")->type_name("OUT.h5");
    parser->add_flag("--gpu-aware-mpi", arguments->gpu_aware_mpi,
                     "Send from the GPU's memory, not through the host's");
    on_choosing(*parser, function, arguments, run, command);
    return parser;
  };
  CLI::App* of_states = add("states", "The lowest eigenstates in a potential", states);
  CLI::App* of_time = add("propagate", "Their dipole and spectrum after a kick", propagate);
  add("poisson", "Poisson's equation for a density, or in a rectangle", poisson)
      ->add_option("--potential", arguments->potential, "Of a density, in Ry")
      ->type_name("FILE.cube");
  of_states->add_option("--pools", arguments->pools, "Groups of ranks that each take some k-points")
      ->check(CLI::PositiveNumber);
  of_time->add_option("--plot", arguments->plot, "The spectrum and the dipole")
      ->type_name("FILE.svg");
  for (CLI::App* parser : {of_states, of_time}) {
    parser->add_option("--density", arguments->density, "Of the lowest states")
        ->type_name("FILE.cube");
    parser->add_option("--orbitals", arguments->orbitals, "A cube for each state, as PREFIX-0.cube")
        ->type_name("PREFIX");
    add_memory(*parser, arguments->memory,
               "The most that a rank's states take of its GPU; more stream through it");
  }
}

void add_report(CLI::App& parser, Run& run) {
  const std::vector<CLI::App*> commands = parser.get_subcommands({});
  for (CLI::App* inner : commands) add_report(*inner, run);
  if (!commands.empty()) return;
  parser.add_option("--report", run.report_path, "Status, flops, and seconds and joules per phase")
      ->type_name("FILE.json");
}

}  // namespace

void add_commands(CLI::App& app, Run& run, Command& command) {
  add_scf(app, run, command);
  add_green(app, run, command);
  add_solve(app, run, command);
  add_states_commands(app, run, command);
  add_model(app, run, command);
  app.add_subcommand("info", "Versions, back end, tile, vector width, ranks and their GPUs")
      ->callback([&] { command = [&] { return info(run); }; });
  add_report(app, run);
}

}  // namespace kokkr::driver
