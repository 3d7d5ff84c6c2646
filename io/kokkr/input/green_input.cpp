
#include <kokkr/input/commands.hpp>
#include <kokkr/input/green_tables.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/problem/spheres.hpp>

namespace kokkr::io {
namespace {

std::vector<std::string> valid_keys() {
  return keys_of(
      {{"structure.",
        "lattice constant c_over_a cell atoms fractional file periodic species seed repeat "
        "sources empty_spheres frame types"},
       {"species.*.", "potential entry per_site well vacancy radius shift spherical_part"},
       {"kkr.",
        "lmax spins relativistic cluster_sites barrier barrier_radius zone_sites zone_radius "
        "k_mesh precision wall"},
       {"energies.", "points"},
       {"energies.line.", "from to count broadening"},
       {"energies.contour.", "bottom fermi electrons temperature points poles"},
       {"solver.", "method accuracy tolerance max_iterations"},
       {"output.", "green off_diagonal_sites"}});
}

void read_kkr(const Input& table, const Structure& structure, GreenOptions& options) {
  table.at_most_one({"zone_sites", "zone_radius", "k_mesh"});
  table["lmax"].read(options.lmax);
  table["zone_sites"].read(options.zone_sites);
  table["zone_radius"].read(options.zone_radius, Quantity::length);
  if (const Input value = table["k_mesh"]) options.k_meshes = read_meshes(value, structure);

  table["precision"].read(options.precision, Quantity::pure);
  if (const Input wall = table["wall"])
    options.wall = static_cast<Wall>(wall.choice({"absorbing", "hard"}));

  Screening& screening = options.screening;
  table["barrier"].read(screening.barrier, Quantity::energy);
  table["barrier_radius"].read(screening.barrier_radius, Quantity::length);
  table["cluster_sites"].read(screening.cluster_sites);
}

void read_solver(const Input& table, GreenOptions& options) {
  table.at_most_one({"accuracy", "tolerance"});
  if (const Input value = table["method"]) {
    options.method = static_cast<Method>(
        value.choice({name(Method::tfqmr), name(Method::sqmr), name(Method::automatic)}));
  }
  table["accuracy"].read(options.accuracy, Quantity::pure);
  table["tolerance"].read(options.tolerance, Quantity::pure);
  table["max_iterations"].read(options.max_iterations);
}

GreenOptions read_options(const Input& input, const Structure& structure) {
  GreenOptions options;
  if (const Input sources = input["structure"]["sources"]) {
    for (const Input& site : sources.list(1, max_sites)) options.sources.push_back(site.integer());
  }
  read_kkr(input["kkr"], structure, options);
  read_solver(input["solver"], options);
  options.keep_green = input["output"]["green"].boolean_or(options.keep_green);
  input["output"]["off_diagonal_sites"].read(options.off_diagonal_sites);
  return options;
}

bool counts_electrons(const Input& input) {
  return static_cast<bool>(input["energies"]["contour"]["electrons"]);
}

// Given potentials are zero in a hole. There an empty sphere only counts the electrons.
void add_spheres(const Input& input, detail::GreenProblem& problem) {
  const std::vector<Species>& species = problem.potentials.species;
  const Input wish = input["structure"]["empty_spheres"];
  const bool everywhere =
      wish.boolean_or(std::any_of(species.begin(), species.end(), detail::overlaps));
  const bool in_holes = !wish && counts_electrons(input);
  if (!everywhere && !wish && !input["kkr"]["cluster_sites"])
    detail::open_at_vacuum(problem.structure);
  fill_space(problem.structure, problem.potentials,
             everywhere ? EmptySpheres::in_holes_and_on_surfaces
             : in_holes ? EmptySpheres::in_holes
                        : EmptySpheres::nowhere);
}

/// A mesh needs no points across a vacuum.
void flatten_meshes(const Structure& given, const Structure& open, GreenOptions& options) {
  for (KMesh& mesh : options.k_meshes) {
    for (int axis = 0; axis < 3; ++axis) {
      if (given.periodic[axis] && !open.periodic[axis]) mesh[axis] = std::min(mesh[axis], 1);
    }
  }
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

GreenInput parse_green_input(const TextFile& file) {
  const Input input = Input::parse(file, valid_keys());
  NamedFiles files(file, input);
  detail::GreenProblem problem;
  input.locating_errors([&] {
    read_species(input, read_structure(input["structure"], files), files, problem);
    if (const Input value = input["kkr"]["relativistic"])
      problem.potentials.relativistic = value.boolean();
    const int atoms = problem.structure.sites();
    problem.given_cell = {problem.structure.cell, {}, {}, problem.structure.periodic};
    add_spheres(input, problem);
    detail::validate(problem.potentials, {}, problem.structure,
                     detail::NeighbourSearch(problem.structure));
    problem.options = read_options(input, *problem.given_cell);
    flatten_meshes(*problem.given_cell, problem.structure, problem.options);
    problem.options = detail::validated(std::move(problem.options), problem.structure);
    require_whole_count(input, atoms, problem);
    read_energies(input["energies"], problem);
  });
  return {std::move(problem), files.paths(), files.fingerprint(),
          [input](const std::function<void()>& work) { input.locating_errors(work); }};
}

}  // namespace kokkr::io
