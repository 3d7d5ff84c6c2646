// The commands of the `kokkr` executable, and what they share.
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <kokkr/base/method.hpp>
#include <kokkr/base/phases.hpp>
#include <kokkr/base/runtime.hpp>
#include <kokkr/block/describe.hpp>
#include <kokkr/io/output_file.hpp>
#include <kokkr/io/report.hpp>

namespace kokkr::driver {

/// Job scripts rely on these numbers.
enum class Exit { done = 0, environment = 1, bad_input = 2, not_converged = 3 };

/// One run of a command.
struct Run {
  /// Checks the outputs, and then starts Kokkos. A command reads its input first, so that an error
  /// in it shows at once.
  void start(std::vector<std::filesystem::path> outputs,
             const std::vector<std::filesystem::path>& inputs) {
    outputs.emplace_back(report_path);
    io::check_outputs(outputs, inputs);
    phases.enter("start");
    runtime.emplace(kokkos_options);
    report.build = detail::describe_build();
  }

  /// A report is written even if reading fails, so its name is checked first.
  void check_report(const std::vector<std::filesystem::path>& others) {
    const std::string path = std::exchange(report_path, {});
    io::check_outputs({path}, others);
    report_path = path;
  }

  std::vector<std::string> kokkos_options;
  std::string report_path;
  io::Report report;
  detail::Phases phases{"input"};
  std::optional<detail::Runtime> runtime;
};

/// A failure shows when the run ends: it must not keep the output files from being written.
inline void print_result(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

struct GreenArguments {
  std::string input, output, plot;
  std::string system;  // where to save the system of one energy, and of one site or all sources
  int energy = 0;
  std::optional<int> site;
};

struct SolveArguments {
  std::string problem, rhs, guess, output, history;
  std::optional<int> block_size;
  Method method = Method::automatic;
  std::optional<double> tolerance;
  int max_iterations = 10000;
  bool check = false;
};

Exit green(const GreenArguments& arguments, Run& run);
Exit solve(const SolveArguments& arguments, Run& run);
Exit info(Run& run);

}  // namespace kokkr::driver
