#include "run.hpp"

#include <kokkr/base/require.hpp>

namespace kokkr::driver {

Exit Run::attempt(const std::function<Exit()>& command) try {
  Exit exit = Exit::environment;
  world.together([&] { exit = command(); });
  return static_cast<Exit>(
      static_cast<int>(world.reduce(static_cast<int>(exit), detail::Reduction::greatest)));
} catch (const InputError& error) {
  report.message = error.what();
  return Exit::bad_input;
} catch (const std::exception& error) {
  report.message = error.what();
  return Exit::environment;
}

void Run::claim(const std::filesystem::path& output) {
  // Each takes an open file. Only orbitals are more, and the first ones stand for the rest.
  constexpr std::size_t most_claims = 12;
  if (!output.empty() && !io::is_stream(output) && claims_.size() < most_claims)
    claims_.try_emplace(output, output);
}

void Run::protect(const Paths& outputs, const Paths& inputs) {
  // A report is written even after a failure, but not after one that is about the report.
  const std::string path = std::exchange(report_path, {});
  if (!world.is_root()) return;
  Paths others = inputs;
  others.insert(others.end(), outputs.begin(), outputs.end());
  io::check_outputs({path}, others);
  claim(path);
  report_path = path;
  io::check_outputs(outputs, inputs);
  for (const std::filesystem::path& output : outputs) claim(output);
}

void Run::agree_on_input(double fingerprint) {
  const detail::Parcels<double> all = world.all_gather(std::vector{fingerprint});
  const auto other =
      std::find_if(all.begin(), all.end(), [&](const auto& one) { return one != all[0]; });
  detail::require(
      other == all.end(),
      "the input, or a file that it names, is not the same on ranks 0 and {}; do they have "
      "different folders, or was it changed as they started?",
      other - all.begin());
}

void Run::start() {
  phases.enter("start");
  caller.start_kokkos(kokkos_options);
  report.build = detail::describe_build();
  energy.add_gpu(detail::gpu_address());
}

}  // namespace kokkr::driver
