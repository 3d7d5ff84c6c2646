#include <kokkr/input/commands.hpp>
#include <kokkr/input/green_tables.hpp>

namespace kokkr::io {
namespace {

void read_loop(const Input& input, const Potentials& potentials, ScfOptions& options) {
  const Input table = input["scf"];
  if (const Input functional = table["functional"]) {
    std::vector<std::string> names;
    for (const Input& name : functional.is_list() ? functional.list(1, 8) : std::vector{functional})
      names.push_back(name.text());
    options.functional = fmt::to_string(fmt::join(names, " + "));
  }
  table["temperature"].read(options.temperature, Quantity::pure);
  table["tolerance"].read(options.tolerance, Quantity::energy);
  table["max_iterations"].read(options.max_iterations);
  input["kkr"]["spins"].read(options.spins);
  for (const Species& species : potentials.species) {
    if (const Input moment = input["species"][species.name]["moment"])
      options.moments[species.name] = moment.number(Quantity::pure);
  }
}

}  // namespace

std::vector<std::string> scf_keys() {
  std::vector<std::string> keys =
      keys_of({{"species.*.", "moment"},
               {"scf.", "functional temperature tolerance max_iterations start"},
               {"exchange.", "radius"}});
  for (std::string& key : shared_keys()) keys.push_back(std::move(key));
  return keys;
}

bool is_scf_input(const TextFile& file) {
  std::vector<std::string> keys = scf_keys();
  for (std::string& key : green_keys()) keys.push_back(std::move(key));
  const Input input = Input::parse(file, keys);
  return !input["energies"] && !input["from"];
}

ScfInput parse_scf_input(const TextFile& file, const detail::ForEach& for_each) {
  const Input input = Input::parse(file, scf_keys());
  NamedFiles files(file, input);
  ScfInput read;
  input.locating_errors([&] {
    detail::GreenProblem& problem = read.problem;
    read_species(input, read_structure(input["structure"], files), files, problem, true);
    read_loop(input, problem.potentials, read.options);
    problem.given_cell = {problem.structure.cell, {}, {}, problem.structure.periodic};
    if (!input["structure"]["empty_spheres"].boolean_or(true))
      read.options.empty_spheres = EmptySpheres::nowhere;
    detail::fill_space(problem.structure, problem.potentials, read.options.empty_spheres, for_each);
    read_options(input, problem);
    read.options.green = problem.options;
    if (const Input start = input["scf"]["start"]) read.start = read_named_results(start, files);
    read.options =
        detail::validated(std::move(read.options), problem.structure, problem.potentials);
    if (input["exchange"])
      read.exchange_radius = input["exchange"]["radius"].number(Quantity::length);
  });
  read.files = files.paths();
  read.fingerprint = files.fingerprint();
  read.locating_errors = [input](const std::function<void()>& work) {
    input.locating_errors(work);
  };
  return read;
}

}  // namespace kokkr::io
