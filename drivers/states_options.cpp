// The command lines of kokkr states, propagate and poisson.
#include "command_line.hpp"
#include "commands.hpp"

namespace kokkr::driver {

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

}  // namespace kokkr::driver
