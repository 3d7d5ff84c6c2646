#include <algorithm>
#include <map>
#include <numeric>

#include <kokkr/green/summariser.hpp>

namespace kokkr::detail {

Summariser::Summariser(const GreenProblem& problem) : problem_(problem) {
  const std::size_t rows = problem.spins * problem.energies.size();
  const std::size_t channels = problem.lmax + 1;
  const auto name_of = [&](int site) {
    return problem.species[problem.structure.species[site]].name;
  };
  std::map<std::string, int> numbers;
  for (const int site : problem.sources) numbers.try_emplace(name_of(site));
  for (auto& [name, number] : numbers) {
    number = count(own_.kinds);
    own_.kinds.push_back({name, 0, std::vector<double>(rows * channels),
                          std::vector<double>(problem.spins * channels)});
  }
  for (const int site : problem.sources)
    ++own_.kinds[kind_of_.emplace_back(numbers[name_of(site)])].sources;
  own_.residual.resize(rows);
  own_.applications.resize(rows);
  own_.status.resize(rows);
  own_.blocks = static_cast<double>(rows * problem.sources.size());
}

void Summariser::take(const GreenSlab& slab) {
  const std::size_t channels = problem_.lmax + 1;
  for (std::size_t entry = 0; entry < slab.status.size(); ++entry) {
    const std::size_t row =
        slab.spin * problem_.energies.size() + slab.energies.first + entry / slab.sources.size();
    GreenSummary::Kind& kind =
        own_.kinds[kind_of_[slab.sources.first + entry % slab.sources.size()]];
    for (std::size_t l = 0; l < channels; ++l)
      kind.dos[row * channels + l] += slab.dos[entry * channels + l];
    own_.residual[row] = std::max(
        own_.residual[row], std::isnan(slab.residual[entry]) ? HUGE_VAL : slab.residual[entry]);
    own_.applications[row] = std::max<double>(own_.applications[row], slab.applications[entry]);
    own_.status[row] = std::max(own_.status[row], slab.status[entry]);
    own_.all_applications += slab.applications[entry];
    own_.blocks_not_converged += slab.status[entry] == Outcome::converged ? 0 : 1;
  }
}

void Summariser::take(const GreenSites& sites) {
  const std::size_t channels = problem_.lmax + 1;
  for (const int zone : sites.zone_sites) own_.largest_zone = std::max(own_.largest_zone, zone);
  for (std::size_t spin = 0; spin < sites.charges.size(); ++spin) {
    for (std::size_t k = 0; k < sites.charges[spin].size(); ++k)
      own_.kinds[kind_of_[sites.sources.first + k / channels]]
          .charges[spin * channels + k % channels] += sites.charges[spin][k];
  }
}

GreenSummary Summariser::of_all_ranks(Communicator& world) const {
  GreenSummary all = own_;
  for (GreenSummary::Kind& kind : all.kinds) {
    kind.dos = world.reduce(kind.dos, Reduction::sum);
    kind.charges = world.reduce(kind.charges, Reduction::sum);
    all.electrons = std::accumulate(kind.charges.begin(), kind.charges.end(), all.electrons);
  }
  all.electrons =
      world.reduce(all.electrons, Reduction::greatest);  // the same bits on all, which act on it
  all.residual = world.reduce(all.residual, Reduction::greatest);
  all.applications = world.reduce(all.applications, Reduction::greatest);
  std::vector<double> codes;
  for (const Outcome outcome : own_.status) codes.push_back(static_cast<int>(outcome));
  codes = world.reduce(codes, Reduction::greatest);
  for (int row = 0; row < count(codes); ++row)
    all.status[row] = static_cast<Outcome>(static_cast<int>(codes[row]));
  all.largest_zone = static_cast<int>(world.reduce(all.largest_zone, Reduction::greatest));
  all.all_applications = world.reduce(all.all_applications, Reduction::sum);
  all.blocks_not_converged = world.reduce(all.blocks_not_converged, Reduction::sum);
  return all;
}

}  // namespace kokkr::detail
