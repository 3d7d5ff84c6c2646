#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kokkr/results/green_output.hpp>

namespace kokkr::io {
namespace {

using detail::count;
using detail::GreenProblem;
using detail::GreenSummary;

constexpr std::string_view letters = "spdfghik";
constexpr std::string_view spin_names[] = {"down", "up"};

/// More species than this are not told apart in a plot.
constexpr int most_curves = 8;

double shown_energy(const GreenProblem& problem, int energy) {
  return problem.energies.points[energy].real() - problem.energy_zero.value_or(0);
}

std::string energy_label(const GreenProblem& problem) {
  return problem.energy_zero ? "E - E_F (Ry)" : "Re E (Ry)";
}

/// One row of sums over some sources, as means: for each l, and then their total.
std::vector<double> means(const GreenProblem& problem, const std::vector<double>& sums,
                          std::size_t row, int sources) {
  const double* first = &sums[row * (problem.options.lmax + 1)];
  std::vector<double> values(first, first + problem.options.lmax + 1);
  values.push_back(std::accumulate(values.begin(), values.end(), 0.0));
  for (double& value : values) value /= sources;
  return values;
}

GreenSummary::Sum all_species(const GreenSummary& summary) {
  GreenSummary::Sum all{"total", 0, std::vector<double>(summary.species[0].dos.size()), {}};
  for (const GreenSummary::Sum& sum : summary.species) {
    all.sources += sum.name == empty_sphere ? 0 : sum.sources;  // their states belong to the atoms
    std::transform(all.dos.begin(), all.dos.end(), sum.dos.begin(), all.dos.begin(), std::plus<>());
  }
  all.sources = std::max(all.sources, 1);
  return all;
}

std::string channel_heads(const GreenProblem& problem) {
  return fmt::format("{:>11} {:>11}", fmt::join(letters.substr(0, problem.options.lmax + 1), " "),
                     "total");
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

/// `part` is an l, or one more for the total. With two spins the curve runs back along the second.
Curve dos_curve(const GreenProblem& problem, const GreenSummary::Sum& sum, std::string label,
                int part) {
  std::vector<int> order = detail::first_numbers(problem.energies.size());
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return problem.energies.points[a].real() < problem.energies.points[b].real();
  });
  Curve curve{std::move(label), {}};
  for (int spin = 0; spin < problem.potentials.spins; ++spin) {
    if (spin > 0) curve.points.emplace_back(NAN, NAN);
    const double sign = spin + 1 < problem.potentials.spins ? -1 : 1;
    for (const int energy : order) {
      curve.points.emplace_back(
          shown_energy(problem, energy),
          sign * means(problem, sum.dos, spin * order.size() + energy, sum.sources)[part]);
    }
  }
  return curve;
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
        problem.energy_zero ? "E - E_F" : "Re(E)", "Im(E)", channel_heads(problem), "applications",
        "residual", "error");
    for (int energy = 0; energy < count(problem.energies.points); ++energy) {
      const std::size_t row = spin * problem.energies.points.size() + energy;
      const Outcome outcome = summary.status[row];
      table += fmt::format(
          "{:10.6f} {:9.6f} {:11.6f} {:12.0f} {:9.1e} {:9.1e}{}\n", shown_energy(problem, energy),
          problem.energies.points[energy].imag(),
          fmt::join(means(problem, all.dos, row, all.sources), " "), summary.applications[row],
          summary.residual[row], summary.dos_error[row],
          outcome == Outcome::converged ? "" : fmt::format("  # not converged: {}", name(outcome)));
    }
  }
  return problem.contour ? table + charge_table(problem, summary, problem.energies.fermi) : table;
}

Plot dos_plot(const GreenProblem& problem, const GreenSummary& summary) {
  const GreenSummary::Sum all = all_species(summary);
  const int total = problem.options.lmax + 1;
  Plot plot{"Density of states",
            energy_label(problem),
            problem.potentials.spins == 1 ? "states per Ry and atom"
                                          : "states per Ry and atom; spin down below",
            {dos_curve(problem, all, all.name, total)}};
  const bool few = count(summary.species) <= most_curves;
  if (few) plot.title += " of";
  for (const GreenSummary::Sum& sum : summary.species) {
    if (few) plot.title += " " + sum.name;
    if (few && summary.species.size() > 1)
      plot.curves.push_back(dos_curve(problem, sum, sum.name, total));
  }
  if (summary.worst() != Outcome::converged) plot.title += " (not converged)";
  if (plot.curves.size() > 1) return plot;
  for (int l = 0; l < total; ++l)
    plot.curves.push_back(dos_curve(problem, all, std::string(1, letters[l]), l));
  return plot;
}

std::vector<Plot> green_plots(const GreenProblem& problem, const GreenSummary& summary) {
  std::vector<Plot> plots{dos_plot(problem, summary)};
  const std::vector<Vector3>& path = problem.band_path;
  if (path.empty()) return plots;
  Shading shading;
  for (int energy = 0; energy < problem.energies.size(); ++energy)
    shading.y.push_back(shown_energy(problem, energy));
  std::string corners;
  for (std::size_t k = 0; k < path.size(); ++k) {
    const Vector3 step = path[k] - path[k > 0 ? k - 1 : 0];
    const Structure& cell = problem.structure;
    shading.x.push_back((k > 0 ? shading.x.back() : 0) +
                        2 * detail::pi *
                            length(step.x * cell.reciprocal(0) + step.y * cell.reciprocal(1) +
                                   step.z * cell.reciprocal(2)));
    if (k + 1 == path.size() || length(path[k + 1] - path[k] - step) > 1e-9)
      corners += fmt::format(" ({:.3g} {:.3g} {:.3g})", path[k].x, path[k].y, path[k].z);
  }
  const auto size = static_cast<std::ptrdiff_t>(shading.x.size() * shading.y.size());
  for (int spin = 0; spin < problem.potentials.spins; ++spin) {
    const auto first = summary.spectral_function.begin() + spin * size;
    shading.values.assign(first, first + size);
    Plot& plot = plots.emplace_back(Plot{"Bloch spectral function",
                                         "1 / Bohr along" + corners.substr(0, 80),
                                         energy_label(problem),
                                         {}});
    if (problem.potentials.spins == 2) plot.title += fmt::format(", spin {}", spin_names[spin]);
    plot.shading = shading;
  }
  return plots;
}

}  // namespace kokkr::io
