#include <kokkr/input/commands.hpp>
#include <kokkr/input/green_tables.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/problem/spheres.hpp>

namespace kokkr::io {
namespace {

void read_wishes(const Input& input, GreenOptions& options) {
  if (const Input sources = input["structure"]["sources"]) {
    for (const Input& site : sources.list(1, max_sites)) options.sources.push_back(site.integer());
  }
  options.keep_green = input["output"]["green"].boolean_or(options.keep_green);
  input["output"]["off_diagonal_sites"].read(options.off_diagonal_sites);
}

/// Returns the line that shows its valence states.
detail::EnergyLine take_self_consistent(const Input& input, NamedFiles& files,
                                        detail::GreenProblem& problem) {
  input.at_most_one({"from", "species"});
  for (const std::string& key : input["structure"].keys()) {
    if (lower_case(key) != "sources") input["structure"][key].fail("and from exclude each other");
  }
  ScfResults results = read_named_results(input["from"], files);
  if (!results.converged())
    input["from"].fail("names a run that has not converged; go on with it by scf.start");
  if (const Input spins = input["kkr"]["spins"])
    spins.integer(results.potentials.spins, results.potentials.spins);
  problem.structure = std::move(results.structure);
  problem.potentials = std::move(results.potentials);
  problem.options.lmax = results.lmax;
  problem.given_cell = {problem.structure.cell, {}, {}, problem.structure.periodic};
  const std::string file = std::filesystem::path(input["from"].text()).filename();
  for (const Species& species : problem.potentials.species) {
    if (species.name != empty_sphere)
      problem.origins[species.name] = "self-consistent, from " + excerpt(file);
  }
  problem.fermi_level = results.fermi_energy;
  return detail::valence_line(results.bottom, results.fermi_energy);
}

bool counts_electrons(const Input& input) {
  return static_cast<bool>(input["energies"]["contour"]["electrons"]);
}

// Given potentials are zero in a hole. There an empty sphere only counts the electrons.
void add_spheres(const Input& input, const detail::ForEach& for_each,
                 detail::GreenProblem& problem) {
  const std::vector<Species>& species = problem.potentials.species;
  const Input wish = input["structure"]["empty_spheres"];
  const bool everywhere =
      wish.boolean_or(std::any_of(species.begin(), species.end(), detail::overlaps));
  const bool in_holes = !wish && counts_electrons(input);
  if (!everywhere && !wish && !input["kkr"]["cluster_sites"])
    detail::open_at_vacuum(problem.structure);
  detail::fill_space(problem.structure, problem.potentials,
                     everywhere ? EmptySpheres::in_holes_and_on_surfaces
                     : in_holes ? EmptySpheres::in_holes
                                : EmptySpheres::nowhere,
                     for_each);
}

/// The electrons of an empty sphere belong to no one atom.
void require_whole_count(const Input& input, int atoms, detail::GreenProblem& problem) {
  std::vector<int>& sources = problem.options.sources;
  const int spheres = problem.structure.sites() - problem.structure.fringe;
  const auto is_added = [&](int site) { return site >= atoms; };
  if (!counts_electrons(input) || spheres == atoms ||
      std::any_of(sources.begin(), sources.end(), is_added))
    return;
  if (detail::count(sources) < atoms)
    input["structure"]["sources"].fail(
        "names only some atoms, but the electrons are also in the empty spheres between all of "
        "them; leave it out");
  while (detail::count(sources) < spheres) sources.push_back(detail::count(sources));
}

}  // namespace

std::vector<std::string> green_keys() {
  std::vector<std::string> keys =
      keys_of({{"", "from"},
               {"structure.", "sources"},
               {"species.*.", "well"},
               {"energies.", "points relative_to_fermi"},
               {"energies.line.", "from to count broadening"},
               {"energies.contour.", "bottom fermi electrons temperature points poles"},
               {"bands.", "path labels points"},
               {"output.", "green off_diagonal_sites"}});
  for (std::string& key : shared_keys()) keys.push_back(std::move(key));
  return keys;
}

GreenInput parse_green_input(const TextFile& file, const detail::ForEach& for_each) {
  const Input input = Input::parse(file, green_keys());
  NamedFiles files(file, input);
  detail::GreenProblem problem;
  input.locating_errors([&] {
    std::optional<detail::EnergyLine> valence;
    if (input["from"]) {
      valence = take_self_consistent(input, files, problem);
    } else {
      read_species(input, read_structure(input["structure"], files), files, problem);
      problem.given_cell = {problem.structure.cell, {}, {}, problem.structure.periodic};
    }
    const int atoms = problem.structure.sites() - problem.structure.fringe;
    if (!valence) add_spheres(input, for_each, problem);
    detail::validate(problem.potentials, {}, problem.structure,
                     detail::NeighbourSearch(problem.structure));
    read_wishes(input, problem.options);
    read_options(input, problem);
    require_whole_count(input, atoms, problem);
    read_energies(input["energies"], valence, problem);
    read_bands(input["bands"], problem);
  });
  return {std::move(problem), files.paths(), files.fingerprint(),
          [input](const std::function<void()>& work) { input.locating_errors(work); }};
}

}  // namespace kokkr::io
