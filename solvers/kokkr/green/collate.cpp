#include <algorithm>
#include <cstdint>
#include <numeric>

#include <kokkr/base/error.hpp>
#include <kokkr/base/memory.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/green/collate.hpp>
#include <kokkr/green/observables.hpp>
#include <kokkr/green/summariser.hpp>
#include <kokkr/kkr/points.hpp>
#include <kokkr/kkr/zones.hpp>

namespace kokkr::detail {
namespace {

class Collation {
 public:
  Collation(const GreenProblem& problem, Communicator& world, bool with_density,
            const ForEach& for_each)
      : problem_(problem),
        world_(world),
        points_(problem),
        layout_(problem),
        sources_(own_range(count(problem.sources))),
        observables_(problem, sources_, with_density, for_each) {}

  int energies_at_once() const {
    const double records = 1.0 * points_.size() / (problem_.spins * count(problem_.energies)) *
                           range_size(count(problem_.sources));
    return even_part(count(problem_.energies),
                     slab_bytes / (records * static_cast<double>(layout_.size * sizeof(Scalar) +
                                                                 sizeof(Record))));
  }

  GreenSlab make_slab(const RecordStore& store, int spin, Interval energies) {
    GreenSlab slab;
    slab.spin = spin;
    slab.energies = energies;
    slab.sources = sources_;
    slab.species = own_range(count(problem_.species));
    const Interval points{points_.first(spin, energies.first), points_.first(spin, energies.end)};
    const Records sums = sum_k_points(fetch(store.read(points)), points, energies);

    std::vector<Scalar> traces;
    for (std::size_t entry = 0; entry < sums.heads.size(); ++entry) {
      const Record& head = sums.heads[entry];
      slab.residual.push_back(head.residual);
      slab.error_estimate.push_back(head.error_estimate);
      slab.applications.push_back(head.applications);
      slab.status.push_back(head.status);
      observables_.sites().zone_sites[entry % sources_.size()] = head.zone_sites;
      const Scalar* values = &sums.values[entry * layout_.size];
      traces.insert(traces.end(), values, values + layout_.green);
      slab.green.insert(slab.green.end(), values + layout_.green, values + layout_.off_diagonal);
      slab.off_diagonal.insert(slab.off_diagonal.end(), values + layout_.off_diagonal,
                               values + layout_.size);
    }
    observables_.add(slab, traces);
    return slab;
  }

  GreenSites& sites() { return observables_.sites(); }

 private:
  int range_size(int all) const { return divide_up(all, world_.size()); }
  Interval own_range(int all) const {
    const int first = std::min(all, world_.rank() * range_size(all));
    return {first, std::min(all, first + range_size(all))};
  }

  /// Sends each record to the rank that has its source.
  std::vector<Records> fetch(Records held) const {
    Parcels<Record> heads(world_.size());
    Parcels<Scalar> values(world_.size());
    for (std::size_t k = 0; k < held.heads.size(); ++k) {
      const int rank = held.heads[k].source / range_size(count(problem_.sources));
      heads[rank].push_back(held.heads[k]);
      const Scalar* first = &held.values[k * layout_.size];
      values[rank].insert(values[rank].end(), first, first + layout_.size);
    }
    held = {};
    heads = world_.all_to_all(std::move(heads));
    values = world_.all_to_all(std::move(values));
    std::vector<Records> parcels(world_.size());
    for (int rank = 0; rank < world_.size(); ++rank)
      parcels[rank] = {std::move(heads[rank]), std::move(values[rank])};
    return parcels;
  }

  /// Gives [energy][source]. The terms go in the order of the points, whoever solved them.
  Records sum_k_points(const std::vector<Records>& parcels, Interval points,
                       Interval energies) const {
    const std::size_t sources = sources_.size();
    std::vector<std::pair<const Record*, const Scalar*>> terms(points.size() * sources);
    for (const Records& parcel : parcels) {
      for (std::size_t k = 0; k < parcel.heads.size(); ++k) {
        const Record& head = parcel.heads[k];
        terms[(head.point - points.first) * sources + head.source - sources_.first] = {
            &head, &parcel.values[k * layout_.size]};
      }
    }
    Records sums{std::vector<Record>(energies.size() * sources),
                 std::vector<Scalar>(energies.size() * sources * layout_.size)};
    for (const auto& [head, values] : terms) {
      if (head == nullptr)
        throw ResourceError("some results are missing; has the checkpoint been changed?");
      const std::size_t entry =
          (points_[head->point].energy - energies.first) * sources + head->source - sources_.first;
      sums.heads[entry].absorb(*head);
      Scalar* sum = &sums.values[entry * layout_.size];
      std::transform(values, values + layout_.size, sum, sum, std::plus<>());
    }
    return sums;
  }

  const GreenProblem& problem_;
  Communicator& world_;
  Points points_;
  RecordLayout layout_;
  Interval sources_;
  Observables observables_;
};

void list_neighbours(const GreenProblem& problem, GreenSites& sites) {
  if (problem.off_diagonal_sites == 0) return;
  const NeighbourSearch search(problem.structure);
  for (int source = sites.sources.first; source < sites.sources.end; ++source) {
    const std::vector<Image> images =
        off_diagonal_neighbours(problem, search, problem.sources[source]);
    sites.neighbours.insert(sites.neighbours.end(), images.begin(), images.end());
  }
}

}  // namespace

GreenSummary collate(const GreenProblem& problem, const RecordStore& store, Communicator& world,
                     const ForEach& for_each, GreenSink* sink) {
  trim_heap();
  Collation collation(problem, world, sink != nullptr, for_each);
  Summariser summariser(problem);
  const int energies = count(problem.energies);
  const int at_once = collation.energies_at_once();
  for (int spin = 0; spin < problem.spins; ++spin) {
    for (int first = 0; first < energies; first += at_once) {
      const GreenSlab slab =
          collation.make_slab(store, spin, {first, std::min(energies, first + at_once)});
      summariser.take(slab);
      if (sink != nullptr) sink->take(slab);
    }
  }
  summariser.take(collation.sites());
  if (sink != nullptr) {
    list_neighbours(problem, collation.sites());
    sink->take(collation.sites());
  }
  return summariser.of_all_ranks(world);
}

}  // namespace kokkr::detail
