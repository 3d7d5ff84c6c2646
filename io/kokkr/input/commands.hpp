// The TOML files of the commands, each of which has a source file of its own.
#pragma once

#include <functional>
#include <variant>

#include <kokkr/cost/machine_model.hpp>
#include <kokkr/parallel/for_each.hpp>
#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/poisson_problem.hpp>
#include <kokkr/problem/scf_options.hpp>
#include <kokkr/problem/scf_results.hpp>
#include <kokkr/problem/states_problem.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {

/// The input file of `kokkr green`; docs/input.md describes it.
struct GreenInput {
  detail::GreenProblem problem;
  std::vector<std::filesystem::path> files;  // the input, and those that it names
  double fingerprint;                        // of them all
  /// Runs a later check of the problem, and adds the file and the line to its error.
  std::function<void(const std::function<void()>&)> locating_errors;
};

/// Files that the input names are relative to its own.
GreenInput parse_green_input(const TextFile& file,
                             const detail::ForEach& for_each = detail::one_by_one);

/// With their tables, as in "kkr.lmax".
std::vector<std::string> green_keys();

/// The input file of `kokkr scf`; docs/scf.md describes it.
struct ScfInput {
  detail::GreenProblem problem;  // without energies, and with the species to start from
  ScfOptions options;
  std::optional<ScfResults> start;
  std::optional<double> exchange_radius;
  std::vector<std::filesystem::path> files;
  double fingerprint = 0;
  decltype(GreenInput::locating_errors) locating_errors;
};

ScfInput parse_scf_input(const TextFile& file,
                         const detail::ForEach& for_each = detail::one_by_one);
std::vector<std::string> scf_keys();

/// Of a file that is for `scf` or `green`: whether it lacks the energies that `green` needs.
bool is_scf_input(const TextFile& file);

/// Of `kokkr states` and `kokkr propagate`; docs/states.md describes it.
struct StatesInput {
  detail::StatesProblem problem;
  detail::Propagation propagation;
  std::vector<std::filesystem::path> files;  // the input, and those that it names
  double fingerprint = 0;                    // of them all
  std::vector<std::string> warnings;
};

/// The table [propagation] is read only if it `propagates`, so that one file serves both commands.
StatesInput parse_states_input(const TextFile& file, bool propagates);

/// The input file of `kokkr poisson`; docs/poisson.md describes it.
struct PoissonInput {
  std::variant<detail::PoissonProblem, detail::HartreeProblem> problem;
  std::vector<std::filesystem::path> files;  // the input, and those that it names
  double fingerprint = 0;                    // of them all
  std::vector<std::string> warnings;
};

PoissonInput parse_poisson_input(const TextFile& file);

/// A machine's figures in TOML; docs/model.md describes the keys.
detail::MachineModel parse_machine(const TextFile& file);

std::string to_toml(const detail::MachineModel& machine);

}  // namespace kokkr::io
