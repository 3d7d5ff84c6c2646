#include <kokkr/scf/cell.hpp>
#include <kokkr/scf/properties.hpp>

namespace kokkr::detail {
namespace {

/// Counts each source as often as it has equivalent sites.
class WeightedDos final : public GreenSink {
 public:
  WeightedDos(const ScfResults& results, const std::vector<std::vector<int>>& sites, int sources,
              int energies, int channels)
      : results_(results), sites_(sites), energies_(energies), channels_(channels) {
    for (int source = 0; source < sources; ++source) {
      GreenSummary::Sum& sum = sums[results.potentials.species[source].name];
      sum.sources += count(sites[source]);
      sum.dos.resize(results.potentials.spins * energies_ * channels_);
    }
  }

  void take(const GreenSlab& slab, const SiteResults& own) override {
    for (std::size_t at = 0; at < slab.dos.size(); ++at) {
      const int source = own.sources[at / channels_ % own.sources.size()];
      const std::size_t row =
          slab.spin * energies_ + slab.energies.first + at / channels_ / own.sources.size();
      sums[results_.potentials.species[source].name].dos[row * channels_ + at % channels_] +=
          count(sites_[source]) * slab.dos[at];
    }
  }
  void take(const SiteResults& /*sites*/) override {}

  std::map<std::string, GreenSummary::Sum> sums;

 private:
  const ScfResults& results_;
  const std::vector<std::vector<int>>& sites_;
  std::size_t energies_, channels_;
};

}  // namespace

std::optional<GreenSummary> find_dos(const ScfResults& results, GreenOptions options,
                                     const Energies& energies, Setting setting) {
  const Structure& structure = results.structure;
  const std::vector<std::vector<int>> sites = sites_by_species(structure);
  options.sources.clear();
  options.keep_green = false;
  for (const std::vector<int>& members : sites) {
    if (members[0] < structure.sites() - structure.fringe) options.sources.push_back(members[0]);
  }
  Communicator& world = setting.world;
  GreenSolver solver(structure, options, std::move(setting), {results.potentials.spins, energies});
  const Potentials potentials = shared(results.potentials, solver.own_species(), world);
  RecordStore store;
  if (!solver.solve(potentials, energies, store)) return std::nullopt;
  WeightedDos sink(results, sites, count(options.sources), energies.size(), options.lmax + 1);
  GreenSummary summary = solver.collect(potentials, energies, store, &sink);
  for (GreenSummary::Sum& sum : summary.species) {
    sum.sources = sink.sums[sum.name].sources;
    sum.dos = world.reduce(sink.sums[sum.name].dos, Reduction::sum);
  }
  return summary;
}

}  // namespace kokkr::detail
