// Where a contour begins. The spheres alone bracket each band and each core level, by the rule of
// Wigner and Seitz, and what no bracket covers is a gap.
#include <kokkr/base/require.hpp>
#include <kokkr/green/solver.hpp>
#include <kokkr/material/elements.hpp>

namespace kokkr::detail {
namespace {

// In Ry.
constexpr double clearance = 0.05;   // between a bottom and the nearest bracket
constexpr double usual_depth = 0.3;  // below the valence states

/// The states of both spins below an energy.
struct Filling {
  double surely, possibly;  // in one sphere of each species
  double in_sources;
};

/// Each rank counts for the species that it reports on. All functions are collective.
class Census {
 public:
  Census(const GreenSolver& solver, const Potentials& potentials)
      : solver_(solver), potentials_(potentials), sources_(potentials.species.size()) {
    for (int source = 0; source < solver.geometry().sources(); ++source)
      ++sources_[solver.geometry().species_of(source)];
  }

  Filling below(double energy) const {
    const std::vector<double> sums = sum<3>([&](const Species& species, int sources) {
      std::array<double, 3> states{};
      for (int spin = 0; spin < potentials_.spins; ++spin) {
        const auto [surely, possibly] =
            count_states(species.potential(spin), species.radius, energy, potentials_.relativistic);
        states = {states[0] + surely, states[1] + possibly,
                  states[2] + 2.0 / potentials_.spins * sources * surely};
      }
      return states;
    });
    return {sums[0], sums[1], sums[2]};
  }

  /// Of the sources: their nuclei, and the electrons that chemists count as their cores.
  std::vector<double> protons_and_cores() const {
    return sum<2>([](const Species& species, int sources) {
      const auto z = static_cast<int>(std::lround(nuclear_charge(species.potential(0))));
      return std::array{1.0 * sources * z, 1.0 * sources * core_electrons(z)};
    });
  }

 private:
  template <std::size_t size, class Count>
  std::vector<double> sum(const Count& of_species) const {
    const std::vector<int>& own = solver_.reported_species();
    std::vector<std::array<double, size>> terms(own.size());
    solver_.setting().machine->for_each()(count(own), [&](int k) {
      terms[k] = of_species(potentials_.species[own[k]], sources_[own[k]]);
    });
    std::vector<double> sums(size);
    for (const auto& term : terms)
      std::transform(term.begin(), term.end(), sums.begin(), sums.begin(), std::plus<>());
    return solver_.setting().world.reduce(std::move(sums), Reduction::sum);
  }

  const GreenSolver& solver_;
  const Potentials& potentials_;
  std::vector<int> sources_;  // of each species
};

struct Gap {
  double top, bottom;
  double core;  // the sources' electrons below it

  double best_energy() const { return std::max(top - usual_depth, (top + bottom) / 2); }
};

/// From the top down, to the first that has no more than `core` electrons below it. Above 0, the
/// space between the spheres has states.
std::vector<Gap> find_gaps(const Census& census, double core) {
  std::vector<Gap> gaps;
  std::optional<Gap> open;
  double states = -1;         // below the open one
  constexpr int steps = 230;  // which reach nearly to the limit of all energies
  for (int step = 0; step < steps; ++step) {
    const double energy = 1 - 1.02 * std::pow(1.03, step);
    const Filling filling = census.below(energy);
    if (open && filling.possibly == states && filling.surely == states) {
      open->bottom = energy;
      if (open->core <= core && open->top - energy > 2 * usual_depth) break;
      continue;
    }
    if (open && open->top - open->bottom >= 2 * clearance) {
      if (open->core <= core) break;
      gaps.push_back(*open);
    }
    states = filling.surely;
    open = filling.possibly == states ? std::optional(Gap{energy, energy, filling.in_sources})
                                      : std::nullopt;
  }
  if (open) gaps.push_back(*open);
  return gaps;
}

double find_bottom(const Census& census, const Contour& contour) {
  const Key key{"energies.contour.bottom"};
  const std::vector<double> sums = census.protons_and_cores();
  const double protons = sums[0];
  const double usual_core = sums[1];
  // The number of electrons tells which shells the user counts as valence.
  const double core = contour.electrons && protons > 0 ? protons - *contour.electrons : usual_core;
  const std::vector<Gap> gaps = find_gaps(census, std::max(0.0, std::min(core + 1, usual_core)));
  key.require(!gaps.empty(), "is needed: the potentials have no gap below their valence states");
  if (!contour.electrons || protons == 0) return gaps.back().best_energy();

  const Gap& gap = *std::min_element(gaps.begin(), gaps.end(), [&](const Gap& a, const Gap& b) {
    return std::abs(a.core - core) < std::abs(b.core - core);
  });
  if (std::abs(gap.core - core) < 2 || gap.core == usual_core) return gap.best_energy();
  const auto usual = std::find_if(gaps.begin(), gaps.end(),
                                  [&](const Gap& one) { return one.core == usual_core; });
  key.require(usual != gaps.end() && std::abs(usual_core - core) <= 0.3 * *contour.electrons,
              "is needed: no gap has {:g} electrons of the neutral atoms above it. The nearest, at "
              "{:.2f} Ry, has {:g}",
              *contour.electrons, gap.best_energy(), protons - gap.core);
  return usual->best_energy();
}

bool is_clear(const Census& census, double energy) {
  return energy < -clearance &&
         census.below(energy - clearance).surely == census.below(energy + clearance).possibly;
}

/// In a gap, the density of states vanishes with Im E. Nothing if it was stopped.
std::optional<bool> cuts_states(GreenSolver& solver, const Potentials& potentials, double energy) {
  constexpr double broadening = 0.01;
  constexpr double least_dos = 0.1;  // states per Ry and atom
  const std::optional<GreenSummary> summary =
      solver.probe(potentials, {{{energy, broadening}, {energy, 2 * broadening}}});
  if (!summary) return std::nullopt;
  const int channels = solver.geometry().options.lmax + 1;
  return std::any_of(summary->species.begin(), summary->species.end(),
                     [&](const GreenSummary::Sum& sum) {
                       std::array<double, 2> dos{};
                       for (int k = 0; k < count(sum.dos); ++k)
                         dos[k / channels % 2] += sum.dos[k] / sum.sources;
                       return 2 * dos[0] - dos[1] > std::max(dos[0] / 2, least_dos);
                     });
}

}  // namespace

std::optional<Contour> with_bottom(GreenSolver& solver, const Potentials& potentials,
                                   Contour contour) {
  const Geometry& geometry = solver.geometry();
  validate(potentials, solver.own_species(), geometry.structure, geometry.search);
  validate(contour, geometry.options);
  const Census census(solver, potentials);
  if (!contour.bottom) {
    contour.bottom = find_bottom(census, contour);
    // A low Fermi level may need more room than the gap's upper part leaves.
    const double highest = contour.first_fermi() - contour.edge() - clearance;
    if (*contour.bottom > highest && is_clear(census, highest)) contour.bottom = highest;
    validate(contour, geometry.options);
  } else if (!is_clear(census, *contour.bottom)) {
    const std::optional<bool> cuts = cuts_states(solver, potentials, *contour.bottom);
    if (!cuts) return std::nullopt;
    Key{"energies.contour.bottom"}.require(
        !*cuts, "is {:g} Ry, which cuts a band or a core level; leave it out, and it is found",
        *contour.bottom);
  }
  return contour;
}

}  // namespace kokkr::detail
