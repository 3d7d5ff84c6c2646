#include "green_words.hpp"

#include <kokkr/base/require.hpp>
#include <kokkr/kkr/truncation.hpp>

namespace kokkr::driver {
namespace {

using detail::count;

std::string describe_cluster(const Screening& screening) {
  if (screening.is_off()) return "no screening";
  return fmt::format("clusters of up to {} sites with {}", screening.cluster_sites.value(),
                     screening.is_fitted()
                         ? "fitted barriers"
                         : fmt::format("barriers of {:g} Ry", screening.height()));
}

std::string describe_choice(const detail::Geometry& geometry, const detail::Choice& choice) {
  const GreenOptions& given = geometry.options;
  const GreenOptions options = detail::with_choice(geometry, choice);
  const std::string cluster = describe_cluster(options.screening);
  const std::string meshes =
      given.k_meshes.size() == 1
          ? fmt::format("a k-mesh of {}", fmt::join(given.k_meshes[0], " x "))
      : given.sums_k_points() ? "the given k-meshes"
                              : "k-meshes that grow as needed";
  if (choice.direct) {
    return fmt::format("a direct solve {}, {}",
                       geometry.structure.is_free() ? "of all sites" : "on " + meshes,
                       given.screening.is_given() ? cluster : "which needs no cluster");
  }
  if (given.sums_k_points()) return fmt::format("iteration on {}, {}", meshes, cluster);
  return fmt::format("zones of {}{}, {} walls, {}",
                     given.zone_radius ? fmt::format("{:g} Bohr", *given.zone_radius)
                                       : fmt::format("up to {} sites", options.zone_sites.value()),
                     given.has_zone() ? "" : " at first",
                     detail::absorbs(options) ? "absorbing" : "hard", cluster);
}

double most(const std::vector<double>& values) {
  return *std::max_element(values.begin(), values.end());
}

}  // namespace

std::vector<std::string> describe_choices(const detail::Geometry& geometry,
                                          const Potentials& potentials, const Energies& energies) {
  const GreenOptions& options = geometry.options;
  const detail::Precision precision(geometry, potentials, energies, options.wanted_precision());
  std::vector<std::string> lines{fmt::format(
      "{} source{}, lmax {}, {}, {}", geometry.sources(), geometry.sources() == 1 ? "" : "s",
      options.lmax, potentials.spins == 1 ? "one spin" : "two spins",
      precision.binds() ? fmt::format("a precision of {:g}", options.wanted_precision())
                        : "no precision to meet")};
  for (const auto& [choice, chosen] : detail::first_choices(geometry, energies, precision))
    lines.push_back(fmt::format("{} energ{}: {}", count(chosen), chosen.size() == 1 ? "y" : "ies",
                                describe_choice(geometry, choice)));
  return lines;
}

std::vector<io::Report::Figures> choices_made(const detail::GreenSummary& summary,
                                              const Energies& energies) {
  std::vector<io::Report::Figures> rows;
  rows.reserve(summary.status.size());
  for (int row = 0; row < count(summary.status); ++row) {
    rows.push_back({{"spin", row / energies.size()},
                    {"energy", row % energies.size()},
                    {"zone_sites", summary.zone_sites[row]},
                    {"cluster_sites", summary.cluster_sites[row]},
                    {"k_points", summary.k_points[row]},
                    {"dos_error", summary.dos_error[row]}});
  }
  return rows;
}

std::string describe_errors(const detail::GreenSummary& summary, const GreenOptions& options) {
  const double k_points = most(summary.k_points);
  const double cluster = most(summary.cluster_sites);
  return fmt::format(
      "with up to {:.0f} site{}{}{}, the largest estimated error is {:.2g} times the precision of "
      "{:g}",
      most(summary.zone_sites), most(summary.zone_sites) == 1 ? "" : "s",
      k_points > 1 ? fmt::format(" at {:.0f} k-points", k_points) : "",
      cluster > 0 ? fmt::format(" and {:.0f} in a cluster", cluster) : "", summary.excess,
      options.wanted_precision());
}

std::string why_failed(const detail::GreenSummary& summary, const GreenOptions& options,
                       const Energies& energies) {
  if (summary.worst() == Outcome::converged) return "";

  if (summary.blocks_not_converged > 0)
    return fmt::format(
        "{:.0f} did not converge ({}); their last values and true residuals are in the output",
        summary.blocks_not_converged, name(summary.worst()));

  const auto first = std::find(summary.status.begin(), summary.status.end(), summary.worst());
  const detail::Scalar energy = energies.points[(first - summary.status.begin()) % energies.size()];
  const std::string place = energies.is_contour()
                                ? "in the charges"
                                : fmt::format("at E = {:g} + {:g}i", energy.real(), energy.imag());
  const char* remedy = options.has_zone() || options.sums_k_points() || options.screening.is_given()
                           ? "Leave zone, mesh and cluster to kokkr"
                       : energies.is_contour() ? "Raise the temperature or kkr.precision"
                       : energy.imag() == 0
                           ? "A real energy within a band needs a broadening, Im E > 0"
                           : "Raise the broadening Im E, or kkr.precision";
  if (summary.worst() == Outcome::impossible)
    return fmt::format("the density of states is negative {}, which is impossible. {}", place,
                       remedy);
  return fmt::format("the precision is not met {}: {}. {}", place,
                     describe_errors(summary, options), remedy);
}

}  // namespace kokkr::driver
