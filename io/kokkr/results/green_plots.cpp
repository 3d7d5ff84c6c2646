#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kokkr/results/green_means.hpp>
#include <kokkr/results/plots.hpp>
#include <kokkr/text/units.hpp>

namespace kokkr::io {
namespace {

using detail::count;
using detail::GreenProblem;
using detail::GreenSummary;

constexpr int most_curves = curve_colours.size() - 1;

std::optional<double> level_of(const GreenProblem& problem) {
  return problem.energies.is_contour() ? problem.energies.fermi : problem.fermi_level;
}

/// Its real part, from the Fermi level if that is known.
double in_electronvolts(const GreenProblem& problem, detail::Scalar energy) {
  return (energy.real() - level_of(problem).value_or(0)) / electronvolt;
}

std::string energy_axis(const GreenProblem& problem) {
  return level_of(problem) ? "E - E_F (eV)" : "E - muffin-tin zero (eV)";
}

std::vector<double> fermi_rule(const GreenProblem& problem) {
  return std::vector<double>(level_of(problem) ? 1 : 0);
}

bool has_one_broadening(const Energies& energies) {
  return std::all_of(energies.points.begin(), energies.points.end(), [&](detail::Scalar point) {
    return point.imag() == energies.points[0].imag();
  });
}

std::string broadening_note(const Energies& energies) {
  if (!has_one_broadening(energies)) return "each energy has a broadening of its own";
  return fmt::format("Lorentzian broadening {:.3g} eV (half width)",
                     energies.points[0].imag() / electronvolt);
}

/// Adds the species, and a failure.
std::string title_of(std::string subject, const GreenSummary& summary) {
  std::vector<std::string> names;
  for (const GreenSummary::Sum& sum : summary.species) {
    if (sum.name != empty_sphere) names.push_back(sum.name);
  }
  if (!names.empty() && count(names) <= most_curves)
    subject += fmt::format(" of {}", fmt::join(names, " "));
  return subject + (summary.worst() == Outcome::converged ? "" : " (not converged)");
}

/// `part` is an l, or one more for the total. Errors are [spin][energy].
Curve dos_curve(const GreenProblem& problem, const GreenSummary::Sum& sum, std::string label,
                int part, const std::vector<double>& errors = {}) {
  const std::vector<detail::Scalar>& energies = problem.energies.points;
  std::vector<int> order = detail::first_numbers(count(energies));
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return energies[a].real() < energies[b].real(); });
  Curve curve{std::move(label), {}};
  if (!has_one_broadening(problem.energies)) curve.style = Curve::Style::marks;
  for (int spin = 0; spin < problem.potentials.spins; ++spin) {
    const double scale = spin + 1 < problem.potentials.spins ? -electronvolt : electronvolt;
    for (const int energy : order) {
      const std::size_t row = spin * order.size() + energy;
      curve.points.emplace_back(in_electronvolts(problem, energies[energy]),
                                scale * means(problem, sum.dos, row, sum.sources)[part]);
      if (!errors.empty()) curve.errors.push_back(electronvolt * errors[row]);
    }
    curve.points.emplace_back(NAN, NAN);
    if (!errors.empty()) curve.errors.push_back(NAN);
  }
  return curve;
}

/// The channels that weigh most within their species, as many as there are colours.
std::vector<Curve> main_channels(const GreenProblem& problem, const GreenSummary& summary) {
  constexpr double least_share = 0.02;
  const int channels = problem.options.lmax + 1;
  std::vector<std::tuple<double, int, int>> found;  // minus the share, the species, and l
  for (int index = 0; index < count(summary.species); ++index) {
    const GreenSummary::Sum& sum = summary.species[index];
    if (sum.name == empty_sphere && summary.species.size() > 1) continue;
    std::vector<double> peaks(channels);
    for (int at = 0; at < count(sum.dos); ++at)
      peaks[at % channels] = std::max(peaks[at % channels], sum.dos[at]);
    const double highest = *std::max_element(peaks.begin(), peaks.end());
    for (int l = 0; l < channels; ++l) {
      if (peaks[l] > least_share * highest) found.emplace_back(-peaks[l] / highest, index, l);
    }
  }
  std::sort(found.begin(), found.end());
  found.resize(std::min(count(found), most_curves));
  for (auto& channel : found) std::get<0>(channel) = 0;
  std::sort(found.begin(), found.end());

  std::vector<Curve> curves;
  for (const auto& [share, index, l] : found) {
    const GreenSummary::Sum& sum = summary.species[index];
    curves.push_back(
        dos_curve(problem, sum, fmt::format("{} {}", sum.name, orbital_letters[l]), l));
  }
  return curves;
}

Plot complex_plane(const GreenProblem& problem) {
  Plot plot{"Energies in the complex plane", "Re " + energy_axis(problem), "Im E (eV)", {}};
  Curve& curve = plot.curves.emplace_back(Curve{"energies", {}, Curve::Style::marks});
  for (const detail::Scalar energy : problem.energies.points)
    curve.points.emplace_back(in_electronvolts(problem, energy), energy.imag() / electronvolt);
  if (problem.energies.is_contour())
    plot.note = fmt::format("a contour of {} points, on which the occupied states are summed",
                            problem.energies.size());
  plot.x_rules = fermi_rule(problem);
  return plot;
}

Plot charge_plot(const GreenProblem& problem, const GreenSummary& summary) {
  const int spins = problem.potentials.spins;
  const int lmax = problem.options.lmax;
  Plot plot{
      title_of("Valence electrons", summary), "angular momentum", "electrons in the sphere", {}};
  plot.note = fmt::format("estimated error {:.1e}{}", summary.charge_error,
                          spins == 2 ? "; spin down below the axis" : "");
  if (summary.charge_error == 0) plot.note = spins == 2 ? "spin down below the axis" : "";
  const int shown = std::min(count(summary.species), most_curves);
  for (int index = 0; index < shown; ++index) {
    const GreenSummary::Sum& sum = summary.species[index];
    Curve& curve = plot.curves.emplace_back(Curve{sum.name, {}, Curve::Style::marks});
    for (int at = 0; at < spins * (lmax + 1); ++at) {
      const double sign = at <= lmax && spins == 2 ? -1 : 1;
      curve.points.emplace_back(at % (lmax + 1) + 0.08 * (index - (shown - 1) / 2.0),
                                sign * sum.charges[at] / sum.sources);
    }
  }
  plot.x_range = {-0.5, lmax + 0.5};
  for (int l = 0; l <= lmax; ++l) plot.x_ticks.emplace_back(l, orbital_letters.substr(l, 1));
  plot.y_rules.resize(spins - 1);
  return plot;
}

/// Over a value that only the sharpest peaks exceed.
std::vector<double> as_shades(std::vector<double> values) {
  for (double& value : values) value = value > 0 ? value : 0;
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  const double darkest = sorted[sorted.size() * 199 / 200] + 1e-300;
  for (double& value : values) value = std::min(1.0, value / darkest);
  return values;
}

Plot band_plot(const GreenProblem& problem, const GreenSummary& summary, int spin) {
  Plot plot{title_of("Bloch spectral function", summary), "wave vector", energy_axis(problem), {}};
  if (problem.potentials.spins == 2) plot.title += fmt::format(", spin {}", spin_names[spin]);
  plot.note = broadening_note(problem.energies);
  plot.y_rules = fermi_rule(problem);

  Shading& shading = plot.shading;
  const std::vector<Vector3>& path = problem.band_path;
  const Structure& cell = problem.structure;
  shading.x = {0};
  for (std::size_t k = 1; k < path.size(); ++k) {
    const auto [a, b, c] = path[k] - path[k - 1];
    shading.x.push_back(shading.x.back() + length(a * cell.reciprocal(0) + b * cell.reciprocal(1) +
                                                  c * cell.reciprocal(2)));
  }
  plot.x_range = {0, shading.x.back()};
  for (int corner = 0; corner < count(problem.band_corners); ++corner) {
    plot.x_rules.push_back(shading.x.at(problem.band_corners[corner]));
    plot.x_ticks.emplace_back(plot.x_rules.back(), problem.band_labels.at(corner));
  }

  std::multimap<double, int> rows;
  for (int energy = 0; energy < problem.energies.size(); ++energy)
    rows.emplace(in_electronvolts(problem, problem.energies.points[energy]), energy);
  for (const auto& [place, energy] : rows) {
    shading.y.push_back(place);
    std::copy_n(&summary.spectral_function.at((spin * rows.size() + energy) * path.size()),
                path.size(), std::back_inserter(shading.values));
  }
  shading.values = as_shades(std::move(shading.values));
  return plot;
}

}  // namespace

Plot dos_plot(const GreenProblem& problem, const GreenSummary& summary) {
  const bool is_dos = has_one_broadening(problem.energies);
  Plot plot{title_of(is_dos ? "Density of states" : "-Im Tr G / pi", summary), energy_axis(problem),
            is_dos ? "states per eV and atom" : "per eV and atom", main_channels(problem, summary)};
  plot.note = broadening_note(problem.energies) +
              (problem.potentials.spins == 2 ? "; spin down below the axis" : "");
  plot.x_rules = fermi_rule(problem);

  // Each sphere may be as wrong as the worst.
  const GreenSummary::Sum all = all_species(summary);
  double spheres = 0;
  for (const GreenSummary::Sum& sum : summary.species) spheres += sum.sources;
  std::vector<double> errors = summary.dos_error;
  for (double& error : errors) error *= spheres / all.sources;
  plot.curves.insert(plot.curves.begin(),
                     dos_curve(problem, all, all.name, problem.options.lmax + 1, errors));

  const auto& points = plot.curves[0].points;
  if (!plot.curves[0].has_marks())
    plot.x_range = {points[0].first, points[problem.energies.size() - 1].first};
  return plot;
}

std::vector<Plot> green_plots(const GreenProblem& problem, const GreenSummary& summary) {
  if (problem.energies.is_contour()) return {charge_plot(problem, summary), complex_plane(problem)};
  std::vector<Plot> plots{dos_plot(problem, summary)};
  if (!has_one_broadening(problem.energies)) plots.push_back(complex_plane(problem));
  for (int spin = 0; spin < problem.potentials.spins && !problem.band_path.empty(); ++spin)
    plots.push_back(band_plot(problem, summary, spin));
  return plots;
}

}  // namespace kokkr::io
