#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kokkr/results/green_means.hpp>
#include <kokkr/results/green_output.hpp>

namespace kokkr::io {
namespace {

using detail::count;
using detail::GreenProblem;
using detail::GreenSummary;

std::string channel_heads(const GreenProblem& problem) {
  return fmt::format("{:>11} {:>11}",
                     fmt::join(orbital_letters.substr(0, problem.options.lmax + 1), " "), "total");
}

/// Comments all, so that the table above stays easy to load.
std::string charge_table(const GreenProblem& problem, const GreenSummary& summary, double fermi) {
  std::string table = fmt::format(
      "# Fermi level {:.8f} Ry; {:.6f} electrons, {:.6f} of them between the sources' spheres.\n"
      "# Means for one sphere, with an estimated error of up to {:.1e}:\n# {:18} {}\n",
      fermi, summary.electrons, summary.interstitial_charge, summary.charge_error, "",
      channel_heads(problem));
  for (const GreenSummary::Sum& sum : summary.species) {
    std::vector<double> charges = means(problem, sum.charges, 0, sum.sources);
    std::vector<double> moments =
        means(problem, sum.charges, problem.potentials.spins - 1, sum.sources);
    for (int k = 0; k < count(charges) && problem.potentials.spins == 2; ++k)
      std::tie(charges[k], moments[k]) =
          std::pair(moments[k] + charges[k], moments[k] - charges[k]);
    const std::string name = fmt::format("{:?}", sum.name);
    table += fmt::format("# charge {:11} {:11.6f}\n", name, fmt::join(charges, " "));
    if (problem.potentials.spins == 2)
      table += fmt::format("# moment {:11} {:11.6f}\n", name, fmt::join(moments, " "));
  }
  return table;
}

}  // namespace

std::string green_table(const GreenProblem& problem, const GreenSummary& summary) {
  const GreenSummary::Sum all = all_species(summary);
  std::string table;
  for (int spin = 0; spin < problem.potentials.spins; ++spin) {
    table += fmt::format(
        "# States per Ry in the sphere, {}; energies in Ry. Sources: {}; {}: {:.0f} sites.\n#{:>9} "
        "{:>9} {} {:>12} {:>9} {:>9}\n",
        problem.potentials.spins == 1 ? "both spins" : fmt::format("spin {}", spin_names[spin]),
        all.sources, summary.k_points[0] > 0 ? "cell" : "zone",
        *std::max_element(summary.zone_sites.begin(), summary.zone_sites.end()),
        problem.relative_to_fermi ? "E - E_F" : "Re(E)", "Im(E)", channel_heads(problem),
        "applications", "residual", "error");
    for (int energy = 0; energy < count(problem.energies.points); ++energy) {
      const std::size_t row = spin * problem.energies.points.size() + energy;
      const Outcome outcome = summary.status[row];
      table += fmt::format(
          "{:10.6f} {:9.6f} {:11.6f} {:12.0f} {:9.1e} {:9.1e}{}\n",
          problem.energies.points[energy].real() - problem.energy_zero(),
          problem.energies.points[energy].imag(),
          fmt::join(means(problem, all.dos, row, all.sources), " "), summary.applications[row],
          summary.residual[row], summary.dos_error[row],
          outcome == Outcome::converged ? "" : fmt::format("  # not converged: {}", name(outcome)));
    }
  }
  return problem.contour ? table + charge_table(problem, summary, problem.energies.fermi) : table;
}

}  // namespace kokkr::io
