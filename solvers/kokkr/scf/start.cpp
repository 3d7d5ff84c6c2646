#include <kokkr/base/require.hpp>
#include <kokkr/kkr/overlap.hpp>
#include <kokkr/scf/start.hpp>

namespace kokkr::detail {
namespace {

/// In Ry for each Bohr magneton: about Stoner's I, of d and of f electrons.
double splitting_of(int z) { return z > 57 && z < 71 ? 0.05 : 0.07; }

/// In Ry above the muffin-tin zero, for most metals.
constexpr double usual_vacuum = 0.9;

/// In Bohr: how far an atom may have moved.
constexpr double furthest_move = 1.5;

/// Takes each place of the new cell to the earlier one, which it repeats but for a strain.
class Folding {
 public:
  Folding(const Structure& now, const Structure& earlier)
      : now_(now), earlier_(earlier), search_(earlier) {
    for (int axis = 0; axis < 3; ++axis) {
      edges_[axis] = now.periodic[axis] ? Vector3{0, 0, 0} : now.cell[axis];
      for (int other = 0; other < 3 && now.periodic[axis]; ++other) {
        const double repeats = dot(earlier.reciprocal(other), now.cell[axis]);
        edges_[axis] = edges_[axis] + (earlier.periodic[other] ? std::round(repeats) : repeats) *
                                          earlier.cell[other];
      }
      // A long cell's strain may add up to a whole period.
      if (!(length(edges_[axis] - now.cell[axis]) < 0.2 * length(now.cell[axis])))
        edges_[axis] = now.cell[axis];
    }
  }

  std::optional<int> species_near(int site) const {
    Vector3 place{0, 0, 0};
    for (int axis = 0; axis < 3; ++axis)
      place = place + dot(now_.reciprocal(axis), now_.positions[site]) * edges_[axis];
    const std::vector<Neighbour> found = search_.around(place, furthest_move);
    return found.empty() ? std::nullopt : std::optional(earlier_.species[found[0].image.site]);
  }

 private:
  const Structure &now_, &earlier_;
  NeighbourSearch search_;
  std::array<Vector3, 3> edges_{};
};

/// For each species of the cell, one of the earlier result or -1.
std::vector<int> match_species(const Cell& cell, const ScfResults& earlier) {
  const Structure before = validated(earlier.structure);
  const Folding folding(cell.structure(), before);
  std::vector<int> matches;
  for (const std::vector<int>& sites : sites_by_species(cell.structure())) {
    const int index = count(matches);
    const std::optional<int> found = folding.species_near(sites[0]);
    const bool suits =
        found &&
        earlier.potentials.species[*found].atomic_number ==
            cell.outline.species[index].atomic_number &&
        (index >= cell.spheres()) ==
            (*found >=
                 before.species[std::min(before.sites() - before.fringe, before.sites() - 1)] &&
             before.fringe > 0);
    matches.push_back(suits ? *found : -1);
  }
  Key{"scf.start"}.require(
      std::any_of(matches.begin(), matches.end(), [](int match) { return match >= 0; }),
      "has no atom in common with this structure");
  return matches;
}

/// Two equal spins would stay equal, however unstable that is in the new structure.
bool has_lost_moment(const std::vector<Radial>& fields) {
  constexpr double least_splitting = 1e-3;
  return fields.size() == 2 &&
         std::equal(fields[0].begin(), fields[0].end(), fields[1].begin(),
                    [](double down, double up) { return std::abs(down - up) < least_splitting; });
}

std::vector<Radial> on_own_mesh(const Cell& cell, const Sphere& sphere, const Species& species) {
  std::vector<Radial> fields;
  for (const Potential& potential : species.potentials) {
    const auto* well = std::get_if<SquareWell>(&potential);
    fields.push_back(well != nullptr
                         ? Radial(SphereMesh::points, well->height)
                         : sphere.mesh.from_table(std::get<RadialTable>(potential), sphere.z));
  }
  if (count(fields) > cell.spins() || has_lost_moment(fields)) {
    for (int i = 0; i < SphereMesh::points; ++i) fields[0][i] = (fields[0][i] + fields[1][i]) / 2;
    fields.pop_back();
  }
  if (count(fields) < cell.spins()) {
    fields.push_back(fields[0]);
    const double half =
        splitting_of(sphere.z) * first_moment(cell.options, cell.outline.species[sphere.index]) / 2;
    for (int i = 0; i < SphereMesh::points; ++i) {
      const double inner = 1.3 / (1 + std::pow(sphere.mesh.r[i] / 1.7, 4));  // where the moment is
      fields[0][i] += half * inner;
      fields[1][i] -= half * inner;
    }
  }
  return fields;
}

}  // namespace

FirstTrial first_trial(const Cell& cell, const Structure& structure, Potentials given,
                       const ScfResults* earlier) {
  const std::vector<int> matches =
      earlier != nullptr ? match_species(cell, *earlier) : std::vector<int>(cell.sites.size(), -1);
  std::set<int> fresh;
  std::set<int> reused;
  for (const Sphere& sphere : cell.own) {
    const int match = matches[sphere.index];
    match >= 0 ? reused.insert(match) : fresh.insert(cell.given_species[sphere.index]);
  }
  if (!fresh.empty())
    overlap_atoms(Geometry(structure, {}), {fresh.begin(), fresh.end()}, given.species,
                  cell.solver.setting().machine->for_each());
  const Potentials before =
      earlier != nullptr ? shared(earlier->potentials, {reused.begin(), reused.end()}, cell.world())
                         : Potentials();

  FirstTrial start{
      {SpinFields(cell.own.size()), {}, earlier != nullptr ? earlier->fermi_energy : 0},
      earlier != nullptr};
  cell.for_each_own([&](int k) {
    const int index = cell.own[k].index;
    start.trial.fields[k] =
        on_own_mesh(cell, cell.own[k],
                    matches[index] >= 0 ? before.species[matches[index]]
                                        : given.species[cell.given_species[index]]);
  });
  for (int index = cell.spheres(); index < count(matches); ++index)
    start.trial.fringe.push_back(
        matches[index] >= 0
            ? std::get<SquareWell>(before.species[matches[index]].potential(0)).height - fringe_wall
            : usual_vacuum);
  return start;
}

}  // namespace kokkr::detail
