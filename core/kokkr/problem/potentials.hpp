// The spherical potentials of a structure's species. Energies are in Rydberg and lengths in Bohr.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <kokkr/material/radial.hpp>
#include <kokkr/material/structure.hpp>

namespace kokkr {

struct SquareWell {
  double height;  ///< a barrier if positive, and an empty sphere if zero
};

/// Stands for the potential of the species' free atom, overlapped by its neighbours. The species
/// "empty" has only theirs.
struct OverlappingAtom {};

/// A table holds r V(r), nucleus included.
using Potential = std::variant<SquareWell, RadialTable, OverlappingAtom>;

struct Species {
  std::string name;  ///< results are summed, and spheres checked, over all species of one name
  /// One for both spins, or one for down and one for up. None on a rank that does not need them.
  std::vector<Potential> potentials;
  double radius;          ///< beyond which V = 0; `fill_space` replaces a radius of 0
  int atomic_number = 0;  ///< of its nucleus, if it has one

  const Potential& potential(int spin) const {
    return spin == 0 ? potentials[0] : potentials.back();
  }
};

struct Potentials {
  std::vector<Species> species;  ///< as Structure::species counts them
  int spins = 1;
  /// Whether they scatter as the scalar-relativistic equation says. By default those with a
  /// nucleus.
  std::optional<bool> relativistic = {};
};

/// The name of the species that `fill_space` adds.
inline constexpr std::string_view empty_sphere = "empty";

namespace detail {

class NeighbourSearch;

/// In Ry: the limit of every energy and potential.
inline constexpr double max_energy = 1000;
/// The largest radius of a sphere, over the distance to its neighbours. Atomic spheres of a simple
/// cubic crystal have 0.62.
inline constexpr double max_overlap = 0.7;

inline bool overlaps(const Species& species) {
  return !species.potentials.empty() &&
         std::holds_alternative<OverlappingAtom>(species.potentials[0]);
}

/// The Z for which V goes as -2 Z / r, or 0 if it does not.
double nuclear_charge(const Potential& potential);

/// Throws an InputError unless there is an entry for each species of the structure.
void require_all_species(const Potentials& potentials, const Structure& structure);

/// Throws an InputError if two nuclei are far closer than any bond.
void require_room_for_nuclei(const Potentials& potentials, const Structure& structure,
                             const NeighbourSearch& search);

/// Throws an InputError unless each species suits its sites. Only the `needed` ones must have their
/// potentials.
void validate(const Potentials& potentials, const std::vector<int>& needed,
              const Structure& structure, const NeighbourSearch& search);

}  // namespace detail
}  // namespace kokkr
