// The command line of kokkr model.
#include <kokkr/block/shape.hpp>

#include "../command_line.hpp"
#include "model.hpp"

namespace kokkr::driver {
namespace {

CLI::Option* add_block(CLI::App& parser, int& block_size) {
  return parser.add_option("--block", block_size, "The block size, (lmax + 1)^2")
      ->capture_default_str()
      ->check(between(1, max_block_size));
}

void add_plot(CLI::App& parser, std::string& path, const char* help) {
  parser.add_option("--plot", path, help)->type_name("FILE.svg");
}

void add_predict(CLI::App& model, Run& run, Command& command) {
  const auto arguments = std::make_shared<PredictArguments>();
  perf::Workload& numbers = arguments->numbers;
  CLI::App& parser = *model.add_subcommand("predict", "Time, memory and efficiency of a run");
  CLI::Option* input =
      parser
          .add_option("input", arguments->input, "That of kokkr green or scf; or give the numbers")
          ->type_name("INPUT.toml");
  parser
      .add_option("--machine", arguments->machine,
                  "power8, k40, p100, a100, h100, or a file from fit")
      ->required();
  parser.add_option("--nodes", arguments->nodes, "For the report, and the end of the table")
      ->check(between(1, 1e6));
  parser
      .add_option("--iterations", arguments->iterations,
                  "Of a solve. For an input, the default is to count them on a sample")
      ->check(between(1, 1e9));
  const auto add_number = [&](const char* name, double& value, double most, const char* help) {
    return parser.add_option(name, value, help)
        ->type_name("N")
        ->check(between(1, most, true))
        ->excludes(input);
  };
  CLI::Option* atoms = add_number("--atoms", numbers.atoms, 1e9, "All are sources")
                           ->each([arguments](const std::string&) { arguments->has_atoms = true; });
  add_number("--zone", numbers.zone, 1e7, "Sites in a zone")->capture_default_str();
  add_number("--cluster", numbers.cluster, 1000, "Blocks in a row")->capture_default_str();
  add_number("--points", numbers.points, 1e5, "Energies, times spins")->capture_default_str();
  add_block(parser, numbers.block_size)->excludes(input);
  CLI::Option* paper =
      parser.add_flag("--paper", arguments->paper, "By the papers' formulas, not kokkr's")
          ->excludes(input);
  add_choice(parser, "--method", numbers.method, {Method::tfqmr, Method::sqmr},
             "The default, tfqmr, applies A twice in an iteration; kokkr green uses sqmr")
      ->excludes(input, paper);
  parser
      .add_option("--jacobi", arguments->jacobi, "For kokkr poisson, on so many rows and columns")
      ->type_name("N")
      ->expected(2)
      ->check(between(1, 1e9, true))
      ->excludes(input, atoms);
  add_plot(parser, arguments->plot, "Against the number of nodes");
  on_choosing(parser, predict, arguments, run, command);
}

void add_fit(CLI::App& model, Run& run, Command& command) {
  const auto arguments = std::make_shared<FitArguments>();
  CLI::App& parser = *model.add_subcommand("fit", "Measure this machine, for predict");
  parser.add_option("-o,--output", arguments->output, "The machine file")
      ->type_name("FILE.toml")
      ->capture_default_str();
  parser.add_option("--name", arguments->name, "Of the machine, for tables and plots");
  add_block(parser, arguments->block_size);
  add_tile(parser, arguments->tile);
  parser.add_option("--repeats", arguments->repeats, "Of each run; the least time counts")
      ->capture_default_str()
      ->check(between(1, 1000));
  parser.add_option("--scale", arguments->scale, "Of the runs' sizes")
      ->capture_default_str()
      ->check(between(0.01, 100));
  on_choosing(parser, fit, arguments, run, command);
}

void add_roofline(CLI::App& model, Run& run, Command& command) {
  const auto arguments = std::make_shared<RooflineArguments>();
  CLI::App& parser = *model.add_subcommand("roofline", "The kernels under this machine's roofs");
  parser.add_option("--machine", arguments->machine, "Measure nothing, and show this one's roofs");
  add_block(parser, arguments->block_size);
  add_plot(parser, arguments->plot, "The roofline");
  on_choosing(parser, roofline, arguments, run, command);
}

void add_energy(CLI::App& model, Run& run, Command& command) {
  const auto arguments = std::make_shared<EnergyArguments>();
  detail::TraceOptions& options = arguments->options;
  CLI::App& parser = *model.add_subcommand("energy", "Joules per execution, from a power trace");
  parser.add_option("trace", arguments->trace, "The power of each component against time")
      ->required()
      ->type_name("TRACE.csv");
  parser.add_option("--interval", options.interval, "To which the trace is resampled")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check(between(1e-6, 1e6));
  parser
      .add_option("--threshold", options.threshold,
                  "Above which a phase is active (default: midway between idle and active)")
      ->type_name("WATTS")
      ->check(between(0, 1e12));
  parser
      .add_option("--detect-by", options.detector, "What the threshold is for (default: the total)")
      ->type_name("COMPONENT");
  parser.add_option("--average", options.averaged, "Replace its power by the mean, as for fans")
      ->type_name("COMPONENT")
      ->allow_extra_args(false);
  parser.add_option("--longest-pause", options.longest_pause, "That does not end a phase")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check(between(0, 1e9));
  add_plot(parser, arguments->plot, "The trace with its active phases");
  on_choosing(parser, energy, arguments, run, command);
}

}  // namespace

void add_model(CLI::App& app, Run& run, Command& command) {
  CLI::App& model = *app.add_subcommand("model", "The cost of a job: time, memory and energy");
  model.require_subcommand(0, 1);
  add_predict(model, run, command);
  add_fit(model, run, command);
  add_roofline(model, run, command);
  add_energy(model, run, command);
}

}  // namespace kokkr::driver
