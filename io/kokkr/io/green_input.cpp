#include <numeric>
#include <set>

#include <kokkr/base/error.hpp>
#include <kokkr/io/green_input.hpp>
#include <kokkr/io/input.hpp>
#include <kokkr/io/potential.hpp>
#include <kokkr/material/elements.hpp>

namespace kokkr::io {
namespace {

using detail::GreenProblem;
using detail::Scalar;

constexpr int max_sites = 10000000;
constexpr int max_energies = 1000000;
constexpr double max_energy = 1000;

/// Atomic spheres of a simple cubic crystal reach 0.62 of the way to their neighbours.
constexpr double max_overlap = 0.7;

std::vector<std::string> valid_keys() {
  return {"structure.lattice",
          "structure.constant",
          "structure.c_over_a",
          "structure.species",
          "structure.repeat",
          "structure.sources",
          "species.*.potential",
          "species.*.well",
          "species.*.vacancy",
          "species.*.radius",
          "kkr.lmax",
          "kkr.cluster_sites",
          "kkr.barrier",
          "kkr.barrier_radius",
          "kkr.zone_sites",
          "kkr.zone_radius",
          "energies.points",
          "energies.line.from",
          "energies.line.to",
          "energies.line.count",
          "energies.line.broadening",
          "solver.method",
          "solver.accuracy",
          "solver.tolerance",
          "solver.max_iterations",
          "output.green"};
}

double energy(const Input& value, double least = -max_energy) {
  return value.number(Quantity::energy, least, max_energy);
}

double sphere_radius(const Input& value, double nearest) {
  return value.number(Quantity::length, 0.01, max_overlap * nearest);
}

detail::Crystal read_crystal(const Input& table) {
  detail::Crystal crystal;
  crystal.lattice =
      static_cast<detail::Lattice>(table["lattice"].choice({"fcc", "bcc", "sc", "hcp"}));
  crystal.constant = table["constant"].number(Quantity::length, 1, 100);
  if (const Input ratio = table["c_over_a"]) {
    if (crystal.lattice != detail::Lattice::hcp) ratio.fail("is for the hcp lattice only");
    crystal.c_over_a = ratio.number(Quantity::pure, 0.5, 5);
  }
  if (const Input repeat = table["repeat"]) {
    const std::vector<Input> counts = repeat.list(3, 3);
    double sites = crystal.lattice == detail::Lattice::hcp ? 2 : 1;
    for (int axis = 0; axis < 3; ++axis) {
      crystal.repeat[axis] = counts[axis].integer(1, 1000);
      sites *= crystal.repeat[axis];
    }
    if (sites > max_sites)
      repeat.fail(fmt::format("makes {:.0f} sites; the limit is {}", sites, max_sites));
  }
  return crystal;
}

std::vector<int> read_sources(const Input& list, int sites) {
  std::vector<int> sources;
  if (!list) {
    sources.resize(sites);
    std::iota(sources.begin(), sources.end(), 0);
    return sources;
  }
  std::set<int> seen;
  for (const Input& entry : list.list(1, max_sites)) {
    sources.push_back(entry.integer(0, sites - 1));
    if (!seen.insert(sources.back()).second)
      entry.fail(fmt::format("repeats site {}", sources.back()));
  }
  return sources;
}

void read_potential_file(const Input& table, const std::filesystem::path& path, double nearest,
                         detail::Species& species) {
  TextFile file;
  try {
    file = read_text(path, max_potential_bytes);
  } catch (const InputError& error) {
    table["potential"].fail(fmt::format("names {}", error.what()));
  }
  const detail::RadialTable potential = parse_potential(file);
  const double last = potential.radii.back();
  if (!table["radius"]) {
    species.radius = last;
    if (last > max_overlap * nearest) {
      table["potential"].fail(fmt::format(
          "reaches to {:g} Bohr, but atoms are {:g} apart; set a radius", last, nearest));
    }
  }
  if (species.radius > last * (1 + 1e-3) || species.radius <= potential.radii.front() ||
      species.radius < 0.01) {
    table["potential"].fail(
        fmt::format("runs from {:g} to {:g} Bohr, which does not suit a radius of {:g}",
                    potential.radii.front(), last, species.radius));
  }
  species.potential = potential;
}

detail::Species read_species(const Input& input, const std::filesystem::path& folder,
                             double nearest, std::vector<std::filesystem::path>& files) {
  const Input name = input["structure"]["species"];
  detail::Species species{name.text(), detail::SquareWell{0}, nearest / 2};
  const Input table = input["species"][species.name];
  if (const std::vector<std::string> given = input["species"].keys(); !table && !given.empty()) {
    input["species"][given[0]].fail(
        fmt::format("is not in the structure, whose species is {}", excerpt(species.name)));
  }
  table.at_most_one({"potential", "well"});
  if (table["radius"]) species.radius = sphere_radius(table["radius"], nearest);

  if (table["vacancy"] && table["vacancy"].boolean()) {
    table.at_most_one({"potential", "well", "vacancy"});
  } else if (table["well"]) {
    species.potential = detail::SquareWell{energy(table["well"])};
  } else if (table["potential"]) {
    files.push_back(folder / table["potential"].text());
    read_potential_file(table, files.back(), nearest, species);
  } else if (const std::optional<int> z = detail::atomic_number(species.name)) {
    species.potential = detail::OverlappingAtom{*z};
  } else {
    name.fail(fmt::format(
        "is {}, which is no element from H to U; give it a potential or a well under [species]",
        excerpt(species.name)));
  }
  return species;
}

void read_kkr(const Input& table, double nearest, GreenProblem& problem) {
  table.at_most_one({"zone_sites", "zone_radius"});
  if (const Input value = table["lmax"]) problem.lmax = value.integer(0, 7);
  if (const Input value = table["zone_sites"]) problem.zone_sites = value.integer(1, max_sites);
  if (const Input value = table["zone_radius"])
    problem.zone_radius = value.number(Quantity::length, 0, 1000);

  detail::Screening& screening = problem.screening;
  if (const Input value = table["barrier"]) screening.barrier = energy(value, 0);
  if (const Input value = table["barrier_radius"])
    screening.barrier_radius = sphere_radius(value, nearest);
  if (const Input value = table["cluster_sites"]) screening.cluster_sites = value.integer(1, 1000);
}

Scalar checked(const Input& place, Scalar energy) {
  if (std::abs(energy) < 1e-12)
    place.fail("has the energy 0, where the free Green function is singular");
  return energy;
}

Scalar read_point(const Input& point) {
  if (!point.is_list()) point.fail("must be a pair, as in points = [[0.65, 0.05]]");
  const std::vector<Input> parts = point.list(2, 2);
  return checked(point, {energy(parts[0]), energy(parts[1], 0)});
}

std::vector<Scalar> read_energies(const Input& table) {
  table.at_most_one({"points", "line"});
  std::vector<Scalar> energies;
  if (const Input line = table["line"]) {
    const double from = energy(line["from"]);
    const double to = energy(line["to"]);
    const double broadening = energy(line["broadening"], 0);
    const int points = line["count"].integer(from == to ? 1 : 2, max_energies);
    for (int k = 0; k < points; ++k) {
      energies.push_back(
          checked(line, {from + (to - from) * k / std::max(1, points - 1), broadening}));
    }
  } else if (table["points"]) {
    for (const Input& point : table["points"].list(1, max_energies))
      energies.push_back(read_point(point));
  } else {
    table.fail("needs points or a line");
  }
  return energies;
}

void read_solver(const Input& table, GreenProblem& problem) {
  table.at_most_one({"accuracy", "tolerance"});
  if (const Input value = table["method"]) {
    problem.method = static_cast<Method>(
        value.choice({name(Method::tfqmr), name(Method::sqmr), name(Method::automatic)}));
  }
  if (const Input value = table["accuracy"])
    problem.accuracy = value.number(Quantity::pure, 1e-13, 0.1);
  if (const Input value = table["tolerance"])
    problem.tolerance = value.number(Quantity::pure, 1e-30, 0.1);
  if (const Input value = table["max_iterations"])
    problem.max_iterations = value.integer(0, 1000000000);
}

}  // namespace

GreenInput parse_green_input(const TextFile& file) {
  const Input input = Input::parse(file, valid_keys());
  const detail::Crystal crystal = read_crystal(input["structure"]);
  const double nearest = crystal.nearest_distance();

  GreenInput result;
  GreenProblem& problem = result.problem;
  problem.species = {
      read_species(input, std::filesystem::path(file.name).parent_path(), nearest, result.files)};
  read_kkr(input["kkr"], nearest, problem);
  problem.energies = read_energies(input["energies"]);
  read_solver(input["solver"], problem);
  if (const Input value = input["output"]["green"]) problem.keep_green = value.boolean();
  problem.structure = detail::make_structure(crystal);
  problem.sources = read_sources(input["structure"]["sources"], problem.structure.sites());
  return result;
}

}  // namespace kokkr::io
