#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kokkr/results/scf_output.hpp>

namespace kokkr::io {
namespace {

constexpr std::size_t most_summary_lines = 12;

std::string species_lines(const ScfResults& results) {
  struct Means {
    double sites = 0, electrons = 0, moment = 0;
    std::vector<double> valence;
  };
  std::map<std::string, Means> names;
  const std::size_t channels = results.lmax + 1;
  for (int site = 0; site < results.structure.sites() - results.structure.fringe; ++site) {
    Means& sum = names[results.potentials.species[results.structure.species[site]].name];
    ++sum.sites;
    sum.electrons += results.electrons[site];
    sum.moment += results.moment(site);
    sum.valence.resize(channels);
    for (const std::vector<double>& spin : results.charges) {
      for (std::size_t l = 0; l < channels; ++l) sum.valence[l] += spin[site * channels + l];
    }
  }
  std::string text =
      fmt::format("# {:12} {:>6} {:>10} {:>10} {:>10}\n", "means", "sites", "electrons", "moment",
                  fmt::join(std::string_view("spdfghik").substr(0, channels), " "));
  for (auto& [name, sum] : names) {
    for (double& charge : sum.valence) charge /= sum.sites;
    text +=
        fmt::format("# {:12?} {:6} {:10.5f} {:10.5f} {:10.5f}\n", name, sum.sites,
                    sum.electrons / sum.sites, sum.moment / sum.sites, fmt::join(sum.valence, " "));
  }
  return text;
}

std::string coupling_lines(const ScfResults& results, const ExchangeCouplings& couplings) {
  const auto name_of = [&](int site) {
    return results.potentials.species[results.structure.species[site]].name;
  };
  std::map<std::tuple<long, std::string, std::string>, std::array<double, 3>> shells;
  for (const auto& [site, other, distance, j] : couplings.pairs) {
    const auto [first, second] = std::minmax({name_of(site), name_of(other.site)});
    auto& [pairs, distances, sum] = shells[{std::lround(20 * distance + 0.123), first, second}];
    std::tie(pairs, distances, sum) = std::tuple(pairs + 1, distances + distance, sum + j);
  }
  std::string text = fmt::format(
      "# The Curie temperature in mean field is {:.0f} K. The nearest couplings:\n# {:>10} {:>10} "
      "{:>6}\n",
      couplings.curie_temperature, "Bohr", "mean mRy", "pairs");
  std::size_t lines = 0;
  for (const auto& [key, sums] : shells) {
    if (lines++ < most_summary_lines)
      text += fmt::format("# {:10.4f} {:10.4f} {:6} {:?} {:?}\n", sums[1] / sums[0],
                          1e3 * sums[2] / sums[0], sums[0], std::get<1>(key), std::get<2>(key));
  }
  return text;
}

}  // namespace

std::string iteration_line(const std::vector<ScfIteration>& history, int index) {
  const auto& [energy, residual, fermi, moment, seconds] = history[index];
  const std::string headings =
      fmt::format("#{:>4} {:>20} {:>10} {:>12} {:>12} {:>9}\n", "", "energy (Ry)", "residual",
                  "Fermi level", "moment", "seconds");
  return fmt::format("{}{:5} {:20.8f} {:10.2e} {:12.7f} {:12.5f} {:9.2f}\n",
                     index == 0 ? headings : "", index + 1, energy, residual, fermi, moment,
                     seconds);
}

std::string scf_summary(const StoredScf& stored) {
  const ScfResults& results = stored.results;
  return fmt::format("# The total energy is {:.6f} Ry, and the Fermi level {:.6f} Ry{}.\n",
                     results.total_energy, results.fermi_energy,
                     results.converged() ? "" : "; not converged") +
         species_lines(results) +
         (stored.couplings ? coupling_lines(results, *stored.couplings) : "");
}

}  // namespace kokkr::io
