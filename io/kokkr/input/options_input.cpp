#include <kokkr/base/error.hpp>
#include <kokkr/input/green_tables.hpp>
#include <kokkr/results/scf_output.hpp>

namespace kokkr::io {
namespace {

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
  if (const Input value = table["fitted_barriers"]) screening.fitted_barriers = value.boolean();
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

/// A mesh needs no points across a vacuum.
void flatten_meshes(const Structure& given, const Structure& open, GreenOptions& options) {
  for (KMesh& mesh : options.k_meshes) {
    for (int axis = 0; axis < 3; ++axis) {
      if (given.periodic[axis] && !open.periodic[axis]) mesh[axis] = std::min(mesh[axis], 1);
    }
  }
}

}  // namespace

std::vector<std::string> shared_keys() {
  return keys_of(
      {{"structure.",
        "lattice constant c_over_a cell atoms fractional file periodic species seed repeat "
        "empty_spheres frame types"},
       {"species.*.", "potential entry per_site vacancy radius shift spherical_part"},
       {"kkr.",
        "lmax spins relativistic cluster_sites barrier barrier_radius fitted_barriers zone_sites "
        "zone_radius k_mesh precision wall"},
       {"solver.", "method accuracy tolerance max_iterations"}});
}

void read_options(const Input& input, detail::GreenProblem& problem) {
  const Structure& given = problem.given_cell.value();
  read_kkr(input["kkr"], given, problem.options);
  read_solver(input["solver"], problem.options);
  flatten_meshes(given, problem.structure, problem.options);
  problem.options = detail::validated(std::move(problem.options), problem.structure);
  if (const Input value = input["kkr"]["relativistic"])
    problem.potentials.relativistic = value.boolean();
}

ScfResults read_named_results(const Input& name, NamedFiles& files) {
  const std::filesystem::path path = files.path(name);
  try {
    StoredScf stored = read_scf(path);
    files.stand_for(stored.checksum);
    return std::move(stored.results);
  } catch (const InputError& error) {
    name.fail(fmt::format("names {}", error.what()));
  }
}

}  // namespace kokkr::io
