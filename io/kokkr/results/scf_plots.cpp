#include <map>

#include <fmt/format.h>

#include <kokkr/results/plots.hpp>
#include <kokkr/text/units.hpp>

namespace kokkr::io {
namespace {

Plot convergence_plot(const ScfResults& results) {
  const int iterations = detail::count(results.history);
  Plot plot{"Convergence", "iteration", "eV", {{"rms residual", {}}, {"|E - final E|", {}}},
            false,         true};
  plot.note = fmt::format("{} after {} iterations; the energy is that of the cell",
                          results.converged() ? "converged" : "not converged", iterations);
  for (int k = 0; k < iterations; ++k) {
    const ScfIteration& step = results.history[k];
    plot.curves[0].points.emplace_back(k + 1, step.residual / electronvolt);
    plot.curves[1].points.emplace_back(
        k + 1, std::abs(step.energy - results.history.back().energy) / electronvolt);
    if (iterations < 10) plot.x_ticks.emplace_back(k + 1, fmt::to_string(k + 1));
  }
  plot.x_range = {0.5, iterations + 0.5};
  return plot;
}

Plot exchange_plot(const ScfResults& results, const ExchangeCouplings& couplings) {
  double strongest = 1e-300;
  for (const auto& pair : couplings.pairs) strongest = std::max(strongest, std::abs(pair.j));
  const auto name_of = [&](int site) {
    return results.potentials.species[results.structure.species[site]].name;
  };
  // Of the marks that would cover each other, one is drawn.
  std::map<std::string, std::map<std::pair<long, long>, std::pair<double, double>>> marks;
  for (const auto& [site, other, distance, j] : couplings.pairs) {
    const auto [first, second] = std::minmax({name_of(site), name_of(other.site)});
    marks[fmt::format("{}-{}", first, second)].try_emplace(
        {std::lround(50 * distance), std::lround(200 * j / strongest)}, distance / angstrom,
        1e3 * j / electronvolt);
  }

  Plot plot{"Exchange couplings", "distance (\u00c5)", "J (meV)", {}};
  if (!couplings.converged) plot.title += " (not converged)";
  plot.note = fmt::format(
      "J > 0 is ferromagnetic, and each pair counts twice; T_C = {:.0f} K in mean field",
      couplings.curie_temperature);
  plot.y_rules = {0};
  if (marks.size() > curve_colours.size()) {
    decltype(marks)::mapped_type all;
    for (auto& [label, places] : marks) all.merge(places);
    marks = {{"all pairs", std::move(all)}};
  }
  for (const auto& [label, places] : marks) {
    Curve& curve = plot.curves.emplace_back(Curve{label, {}, Curve::Style::marks});
    for (const auto& [pixel, point] : places) curve.points.push_back(point);
  }
  return plot;
}

}  // namespace

std::vector<Plot> scf_plots(const StoredScf& stored) {
  std::vector<Plot> plots{convergence_plot(stored.results)};
  if (stored.couplings) plots.push_back(exchange_plot(stored.results, *stored.couplings));
  return plots;
}

}  // namespace kokkr::io
