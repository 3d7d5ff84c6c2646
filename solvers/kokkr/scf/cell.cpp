#include <kokkr/material/equivalence.hpp>
#include <kokkr/scf/cell.hpp>

namespace kokkr::detail {

static_assert(SphereMesh::points == density_radii && SphereMesh::innermost == innermost_radius);

double Sphere::over_shell(Radial f) const {
  if (touching >= mesh.radius()) return 0;
  for (int i = 0; i < count(f); ++i) f[i] *= mesh.r[i] * mesh.r[i];
  const Radial running = mesh.running_integral(f);
  return sites * (running.back() - mesh.at(running, touching));
}

struct Cell::Classes {
  Classes(const Structure& given, GreenOptions wishes)
      : structure(given), options(std::move(wishes)) {
    structure.species = equivalent_sites(given);
    options.sources.clear();
    options.keep_green = false;
    options.off_diagonal_sites = 0;
    for (const std::vector<int>& members : sites_by_species(structure)) {
      given_species.push_back(given.species[members[0]]);
      sites.push_back(count(members));
      if (members[0] < given.sites() - given.fringe) options.sources.push_back(members[0]);
    }
  }

  Structure structure;
  GreenOptions options;
  std::vector<int> given_species;
  std::vector<double> sites;
};

Cell::Cell(const Structure& structure, const Potentials& potentials, const ScfOptions& wishes,
           Setting where)
    : Cell(Classes(structure, wishes.green), potentials, wishes, std::move(where)) {}

Cell::Cell(Classes classes, const Potentials& potentials, ScfOptions wishes, Setting where)
    : options(std::move(wishes)),
      given_species(std::move(classes.given_species)),
      sites(std::move(classes.sites)),
      outline{{}, spins(), potentials.relativistic.value_or(true)},
      solver(std::move(classes.structure), std::move(classes.options), std::move(where), {spins()}),
      madelung(*solver.geometry().given, solver.setting()) {
  for (const int index : given_species) {
    const Species& species = potentials.species[index];
    outline.species.push_back({species.name, {}, species.radius, species.atomic_number});
  }
  const Geometry& geometry = solver.geometry();
  for (const int index : solver.reported_sources()) {
    const Species& species = outline.species[index];
    // A vacuum does not count, so that the zero is that of the solid.
    const bool counts = species.atomic_number > 0 || structure().fringe == 0;
    const double touching = std::min(geometry.search.nearest_distance(geometry.site_of(index)) / 2,
                                     0.99 * species.radius);
    own.push_back({index, species.atomic_number, sites[index], SphereMesh(species.radius),
                   counts ? touching : HUGE_VAL});
  }
}

double Cell::sum(const std::function<double(int)>& term) const {
  std::vector<double> terms(own.size());
  for_each_own([&](int k) { terms[k] = term(k); });
  return world().reduce(std::accumulate(terms.begin(), terms.end(), 0.0), Reduction::sum);
}

std::vector<double> Cell::gather(const std::vector<double>& values, int width) const {
  std::vector<double> all(sites.size() * width);
  for (std::size_t k = 0; k < own.size(); ++k)
    std::copy_n(&values[k * width], width, &all[std::size_t{1} * own[k].index * width]);
  return world().reduce(std::move(all), Reduction::sum);
}

double Cell::shell_mean(const SpinFields& fields, bool with_nuclei) const {
  const double total = sum([&](int k) {
    Radial mean(SphereMesh::points);
    for (const Radial& field : fields[k]) add_scaled(mean, 1.0 / count(fields[k]), field);
    for (int i = 0; i < count(mean) && with_nuclei; ++i) mean[i] -= 2 * own[k].z / own[k].mesh.r[i];
    return own[k].over_shell(std::move(mean));
  });
  return total / sum([&](int k) { return own[k].over_shell(Radial(SphereMesh::points, 1)); });
}

Potentials Cell::as_potentials(const SpinFields& fields, const std::vector<double>& fringe) const {
  Potentials potentials = outline;
  for (int k = 0; k < count(own); ++k) {
    for (const Radial& field : fields[k])
      potentials.species[own[k].index].potentials.emplace_back(
          own[k].mesh.as_table(field, own[k].z));
  }
  for (int index = spheres(); index < count(sites); ++index)
    potentials.species[index].potentials = {SquareWell{fringe[index - spheres()] + fringe_wall}};
  return potentials;
}

// Only tables on the spheres' meshes travel.
Potentials shared(Potentials potentials, const std::vector<int>& needed, Communicator& world) {
  std::vector<Species>& all = potentials.species;
  std::vector<double> holders(all.size());
  for (int index = 0; index < count(all); ++index)
    holders[index] = all[index].potentials.empty() ? -1 : world.rank();
  holders = world.reduce(std::move(holders), Reduction::greatest);
  Parcels<int> wishes(world.size());
  for (const int index : needed) {
    if (all[index].potentials.empty()) wishes.at(static_cast<int>(holders[index])).push_back(index);
  }
  Parcels<double> values;
  for (const std::vector<int>& asked : world.all_to_all(wishes)) {
    std::vector<double>& parcel = values.emplace_back();
    for (int k = 0; k < count(asked) * potentials.spins; ++k) {
      const Radial& table =
          std::get<RadialTable>(all[asked[k / potentials.spins]].potential(k % potentials.spins))
              .values;
      parcel.insert(parcel.end(), table.begin(), table.end());
    }
  }
  values = world.all_to_all(std::move(values));
  for (int rank = 0; rank < world.size(); ++rank) {
    const double* next = values[rank].data();
    for (int k = 0; k < count(wishes[rank]) * potentials.spins; ++k, next += SphereMesh::points) {
      Species& species = all[wishes[rank][k / potentials.spins]];
      species.potentials.emplace_back(
          RadialTable{SphereMesh(species.radius).r, {next, next + SphereMesh::points}});
    }
  }
  return potentials;
}

}  // namespace kokkr::detail
