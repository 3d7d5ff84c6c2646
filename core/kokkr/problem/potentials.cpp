#include <map>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/material/elements.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr::detail {
namespace {

Key species_key(const Species& species, const char* name) {
  return {"species." + species.name.substr(0, 100) + name};
}

void validate_table(const RadialTable& table, const Species& species, double nearest) {
  const Key key = species_key(species, ".potential");
  const std::vector<double>& radii = table.radii;
  const auto finite = [](const std::vector<double>& values) {
    return std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); });
  };
  key.require(count(radii) >= RadialTable::min_points && radii.size() == table.values.size(),
              "has {} radii and {} values; it needs as many of each, and at least {}", radii.size(),
              table.values.size(), RadialTable::min_points);
  key.require(finite(radii) && finite(table.values), "holds a number that is not finite");
  key.require(std::adjacent_find(radii.begin(), radii.end(), std::greater_equal<>()) == radii.end(),
              "has radii that do not ascend");
  key.require(species.radius != radii.back() || species.radius <= max_overlap * nearest,
              "reaches to {:g} Bohr, but atoms are {:g} apart; set a radius", radii.back(),
              nearest);
  key.require(species.radius > radii.front() && species.radius <= radii.back() * (1 + 1e-3),
              "runs from {:g} to {:g} Bohr, which does not suit a radius of {:g}", radii.front(),
              radii.back(), species.radius);
  const double z = nuclear_charge(table);
  if (z > 0 && species.atomic_number > 0 && std::abs(z - species.atomic_number) > 0.5)
    key.fail(
        "has a nucleus with Z = {:.3g}, but {} has Z = {}. Is it of another element, or not in "
        "Rydberg?",
        z, chemical_symbol(species.atomic_number), species.atomic_number);
  // A shallow well may be a model. A deep one under an element's name has lost its nucleus.
  const int first = radii[0] > 0 ? 0 : 1;
  const double innermost = table.values[first] / radii[first];
  if (z == 0 && species.atomic_number > 0 && radii[0] < 0.01 &&
      std::abs(innermost) > 0.9 * species.atomic_number + 1)
    key.fail(
        "has V = {:.4g} Ry at r = {:.2g}, where the nucleus of {} makes it {:.4g}. Does it hold r "
        "V, or V without the nucleus?",
        innermost, radii[first], chemical_symbol(species.atomic_number),
        -2 * species.atomic_number / radii[first]);
}

void validate_species(const Species& species, int spins, double nearest) {
  const Key key = species_key(species, "");
  key.require(count(species.potentials) <= 2, "has {} potentials, for at most two spins",
              species.potentials.size());
  key.require(count(species.potentials) <= spins, "has two spins, but kkr.spins is 1");
  species_key(species, ".atomic_number").within(species.atomic_number, 0, max_atomic_number);
  for (const Potential& potential : species.potentials) {
    if (const auto* table = std::get_if<RadialTable>(&potential)) {
      validate_table(*table, species, nearest);
    } else if (const auto* well = std::get_if<SquareWell>(&potential)) {
      species_key(species, ".well").within(well->height, -max_energy, max_energy, " Ry");
    } else {
      key.require((species.atomic_number > 0 || !atomic_number(species.name)) &&
                      species.potentials.size() == 1,
                  "is an overlapping atom, which needs an atomic_number and serves both spins");
    }
  }
  species_key(species, ".radius").within(species.radius, 0.01, max_overlap * nearest, " Bohr");
}

}  // namespace

double nuclear_charge(const Potential& potential) {
  const auto* table = std::get_if<RadialTable>(&potential);
  if (table == nullptr) return 0;
  // A table that starts far out cannot tell a nucleus from a well.
  const double z = -(*table)(0) / 2;
  return z > 0.4 && table->radii[0] < 0.1 && std::abs(table->values[0] / (-2 * z) - 1) < 0.3 ? z
                                                                                             : 0;
}

void require_all_species(const Potentials& potentials, const Structure& structure) {
  const int known = 1 + *std::max_element(structure.species.begin(), structure.species.end());
  Key{"species"}.require(count(potentials.species) >= known,
                         "has {} entries, but the structure has {} species",
                         potentials.species.size(), known);
}

void require_room_for_nuclei(const Potentials& potentials, const Structure& structure,
                             const NeighbourSearch& search) {
  constexpr double squeezed = 0.78;
  const auto species_at = [&](int site) -> const Species& {
    return potentials.species[structure.species[site]];
  };
  for (int site = 0; site < structure.sites(); ++site) {
    const int z = species_at(site).atomic_number;
    if (z == 0) continue;
    // The heavier of two atoms finds the pair.
    for (const Neighbour& other :
         search.in_any_order(structure.positions[site], squeezed * shortest_bond(z))) {
      const Species& partner = species_at(other.image.site);
      if (other.distance == 0 || partner.atomic_number == 0 ||
          other.distance >=
              squeezed * (shortest_bond(z) + shortest_bond(partner.atomic_number)) / 2)
        continue;
      Key{"structure"}.fail(
          "has atoms far closer than any bond: sites {} ({:.40}) and {} ({:.40}), counted from 0, "
          "are "
          "{:.3g} Bohr apart. Is one listed twice, or is a length in Angstrom?",
          site, species_at(site).name, other.image.site, partner.name, other.distance);
    }
  }
}

void validate(const Potentials& potentials, const std::vector<int>& needed,
              const Structure& structure, const NeighbourSearch& search) {
  Key{"kkr.spins"}.within(potentials.spins, 1, 2);
  require_all_species(potentials, structure);
  for (const int index : needed) {
    const Species& species = potentials.species[index];
    if (species.potentials.empty()) species_key(species, "").fail("has no potential");
  }

  std::map<std::string_view, std::vector<int>> sites_of;
  for (int site = 0; site < structure.sites(); ++site)
    sites_of[potentials.species[structure.species[site]].name].push_back(site);
  std::map<std::string_view, double> nearest;
  for (const auto& [name, sites] : sites_of) nearest[name] = search.mean_nearest_distance(sites);
  const std::vector<std::vector<int>> own_sites = sites_by_species(structure);
  for (int index = 0; index < count(potentials.species); ++index) {
    const Species& species = potentials.species[index];
    const auto found = nearest.find(species.name);
    double room = found != nearest.end() ? found->second : 100;
    if (species.radius > max_overlap * room && index < count(own_sites) &&
        !own_sites[index].empty())
      room = std::max(room, search.mean_nearest_distance(own_sites[index]));
    validate_species(species, potentials.spins, room);
  }
  require_room_for_nuclei(potentials, structure, search);
}

}  // namespace kokkr::detail
