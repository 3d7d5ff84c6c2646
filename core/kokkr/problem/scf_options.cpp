#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/material/elements.hpp>
#include <kokkr/material/functional.hpp>
#include <kokkr/material/neighbours.hpp>
#include <kokkr/material/sphere_states.hpp>
#include <kokkr/problem/scf_options.hpp>

namespace kokkr {

Potentials atoms_of(const std::vector<std::string>& symbols) {
  Potentials potentials;
  for (const std::string& symbol : symbols) {
    const std::optional<int> z = detail::atomic_number(symbol);
    detail::require(z || symbol == empty_sphere, "{:?} is no element from H to U", symbol);
    potentials.species.push_back({symbol, {OverlappingAtom{}}, 0, z.value_or(0)});
  }
  return potentials;
}

namespace detail {
namespace {

constexpr int chromium = 24, lanthanum = 57, europium = 63, ytterbium = 70;

/// A little more than they have in their metals, since a moment finds its value best from above.
double usual_moment(int z) {
  if (z >= chromium && z < chromium + 5) return std::array{1.0, 3.0, 2.6, 1.9, 0.9}[z - chromium];
  if (z > lanthanum && z < ytterbium)
    return z < europium ? z - lanthanum + 0.5 : std::min(7.3, ytterbium - z + 1.3);
  return 0;
}

void require_channels(const Species& species, int lmax) {
  const CoreShells core = usual_core(species.atomic_number);
  for (const auto& [n, l, electrons] : ground_state(species.atomic_number)) {
    Key{"kkr.lmax"}.require(l <= lmax || n - l <= core[l],
                            "is {}, but {} has {}{} electrons in its valence", lmax,
                            chemical_symbol(species.atomic_number), n, "spdf"[l]);
  }
}

void require_own_nucleus(const Species& species) {
  const Key key{"species." + species.name.substr(0, 100) + ".potential"};
  key.require(!species.potentials.empty() && species.potentials.size() <= 2,
              "must be there, for one spin or two");
  for (const Potential& potential : species.potentials) {
    if (std::holds_alternative<OverlappingAtom>(potential)) continue;
    key.require(std::abs(nuclear_charge(potential) - species.atomic_number) < 0.5,
                "has a nucleus with Z = {:.3g}, but the species has Z = {}",
                nuclear_charge(potential), species.atomic_number);
  }
}

void require_filled_cell(const Structure& structure, const Potentials& potentials) {
  double volume = 0;
  for (const int species : structure.species)
    volume += 4 * pi / 3 * std::pow(potentials.species[species].radius, 3);
  Key{"species"}.require(structure.dimensions() < 3 || structure.fringe > 0 ||
                             std::abs(volume / structure.volume() - 1) < 0.02,
                         "has spheres with {:.0f} % of the cell's volume, but they must fill it. "
                         "Leave their radii, and empty spheres, to kokkr",
                         100 * volume / structure.volume());
}

}  // namespace

double first_moment(const ScfOptions& options, const Species& species) {
  const auto given = options.moments.find(species.name);
  return given != options.moments.end() ? given->second : usual_moment(species.atomic_number);
}

ScfOptions validated(ScfOptions options, const Structure& structure, const Potentials& potentials) {
  Key{"scf.temperature"}.within(options.temperature, 50, 20000, " K");
  Key{"scf.tolerance"}.within(options.tolerance, 1e-10, 0.1, " Ry");
  Key{"scf.max_iterations"}.within(options.max_iterations, 1, 100000);
  Key{"kkr.spins"}.within(options.spins.value_or(1), 1, 2);
  Key{"kkr.k_mesh"}.require(options.green.k_meshes.size() <= 1,
                            "must be one mesh for all energies");
  for (const auto& [name, moment] : options.moments) {
    const Key key{"species." + name.substr(0, 100) + ".moment"};
    key.within(moment, -10, 10);
    key.require(moment == 0 || options.spins != 1, "needs two spins, but kkr.spins is 1");
    key.require(std::any_of(potentials.species.begin(), potentials.species.end(),
                            [&name = name](const Species& one) { return one.name == name; }),
                "belongs to no species");
  }
  bool has_nucleus = false;
  bool has_moment = false;
  for (const Species& species : potentials.species) {
    has_nucleus = has_nucleus || species.atomic_number > 0;
    has_moment = has_moment || species.potentials.size() > 1 || first_moment(options, species) != 0;
    if (species.atomic_number > 0) require_channels(species, options.green.lmax);
    require_own_nucleus(species);
  }
  Key{"structure"}.require(has_nucleus, "has no atoms, but only empty spheres");
  Key{"kkr.spins"}.require(
      options.spins != 2 || has_moment,
      "is 2, but no atom starts with a moment, so none can arise. Give one a moment");
  options.spins = options.spins.value_or(has_moment ? 2 : 1);
  require_room_for_nuclei(potentials, structure, NeighbourSearch(structure));
  require_filled_cell(structure, potentials);
  const Functional known(options.functional, 1);
  return options;
}

}  // namespace detail
}  // namespace kokkr
