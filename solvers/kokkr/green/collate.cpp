#include <algorithm>
#include <map>
#include <numeric>

#include <kokkr/base/error.hpp>
#include <kokkr/base/memory.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/green/observables.hpp>
#include <kokkr/green/precision.hpp>
#include <kokkr/kkr/points.hpp>

namespace kokkr::detail {
namespace {

constexpr std::array worst_values{&GreenSummary::residual,      &GreenSummary::applications,
                                  &GreenSummary::dos_error,     &GreenSummary::zone_sites,
                                  &GreenSummary::cluster_sites, &GreenSummary::k_points};

/// Sums the results over the sources, for the table, the plot and the search for the Fermi level.
class Summariser {
 public:
  Summariser(const Geometry& geometry, const Potentials& potentials, int energies)
      : energies_(energies), channels_(geometry.options.lmax + 1) {
    const std::size_t rows = potentials.spins * energies_;
    const auto name_of = [&](int source) {
      return potentials.species[geometry.species_of(source)].name;
    };
    std::map<std::string, int> numbers;
    for (int source = 0; source < geometry.sources(); ++source)
      numbers.try_emplace(name_of(source));
    for (auto& [name, number] : numbers) {
      number = count(own_.species);
      own_.species.push_back({name, 0, std::vector<double>(rows * channels_),
                              std::vector<double>(potentials.spins * channels_)});
    }
    for (int source = 0; source < geometry.sources(); ++source)
      ++own_.species[sum_of_.emplace_back(numbers[name_of(source)])].sources;
    for (const auto worst : worst_values) (own_.*worst).resize(rows);
    own_.status.resize(rows);
    own_.blocks = static_cast<double>(rows * geometry.sources());
  }

  void take(const GreenSlab& slab, const SiteResults& sites) {
    for (std::size_t entry = 0; entry < slab.status.size(); ++entry) {
      const std::size_t row =
          slab.spin * energies_ + slab.energies.first + entry / sites.sources.size();
      GreenSummary::Sum& sum = own_.species[sum_of_[sites.sources[entry % sites.sources.size()]]];
      for (std::size_t l = 0; l < channels_; ++l)
        sum.dos[row * channels_ + l] += slab.dos[entry * channels_ + l];
      const Record& head = slab.heads[entry];
      const std::array<double, worst_values.size()> values{
          head.residual,         1.0 * head.applications,  slab.dos_error[entry],
          1.0 * head.zone_sites, 1.0 * head.cluster_sites, 1.0 * head.k_points};
      for (std::size_t k = 0; k < values.size(); ++k) {
        double& worst = (own_.*worst_values[k])[row];
        worst = std::max(worst, std::isnan(values[k]) ? HUGE_VAL : values[k]);
      }
      own_.status[row] = std::max(own_.status[row], slab.status[entry], is_milder);
      own_.all_applications += slab.applications[entry];
      own_.blocks_not_converged += is_milder(slab.status[entry], Outcome::iteration_limit) ? 0 : 1;
    }
  }

  void take(const SiteResults& sites) {
    for (std::size_t spin = 0; spin < sites.charges.size(); ++spin) {
      for (std::size_t k = 0; k < sites.charges[spin].size(); ++k)
        own_.species[sum_of_[sites.sources[k / channels_]]]
            .charges[spin * channels_ + k % channels_] += sites.charges[spin][k];
    }
  }

  /// Collective.
  GreenSummary of_all_ranks(double interstitial, Communicator& world) const {
    GreenSummary all = own_;
    all.electrons = all.interstitial_charge = world.reduce(interstitial, Reduction::sum);
    for (GreenSummary::Sum& sum : all.species) {
      sum.dos = world.reduce(sum.dos, Reduction::sum);
      sum.charges = world.reduce(sum.charges, Reduction::sum);
      all.electrons = std::accumulate(sum.charges.begin(), sum.charges.end(), all.electrons);
    }
    all.electrons =
        world.reduce(all.electrons, Reduction::greatest);  // the same bits on all, which act on it
    for (const auto worst : worst_values)
      all.*worst = world.reduce(all.*worst, Reduction::greatest);
    std::vector<double> codes;
    for (const Outcome outcome : own_.status) codes.push_back(gravity(outcome));
    codes = world.reduce(codes, Reduction::greatest);
    for (int row = 0; row < count(codes); ++row)
      all.status[row] = outcomes_by_gravity.at(static_cast<std::size_t>(codes[row]));

    all.all_applications = world.reduce(all.all_applications, Reduction::sum);
    all.blocks_not_converged = world.reduce(all.blocks_not_converged, Reduction::sum);
    return all;
  }

 private:
  std::size_t energies_, channels_;
  std::vector<int> sum_of_;  // each source
  GreenSummary own_;
};

class Collation {
 public:
  Collation(Observables& observables, const std::vector<int>& reporter, Communicator& world)
      : observables_(observables),
        reporter_(reporter),
        world_(world),
        points_(observables.geometry, observables.potentials.spins, observables.energies),
        layout_(observables.geometry.options),
        sources_(observables.sites.sources),
        precision_(observables.geometry, observables.potentials, observables.energies,
                   observables.geometry.options.wanted_precision()),
        charge_errors_(sources_.size()) {}

  // The largest of this rank's sources.
  double excess = 0, charge_error = 0;

  int energies_at_once() const {
    const int energies = observables_.energies.size();
    const double records = 1.0 * points_.size() / (observables_.potentials.spins * energies) *
                           world_.reduce(count(sources_), Reduction::greatest);
    return even_part(energies,
                     slab_bytes / (records * static_cast<double>(layout_.size * sizeof(Scalar) +
                                                                 sizeof(Record))));
  }

  GreenSlab make_slab(const RecordStore& store, int spin, Interval energies) {
    GreenSlab slab{{}, spin, energies, {}};
    const std::size_t entries = energies.size() * sources_.size();
    std::vector<Scalar> traces;
    slab.green.reserve(entries * (layout_.off_diagonal - layout_.green));
    slab.off_diagonal.reserve(entries * (layout_.size - layout_.off_diagonal));
    sum_k_points(fetch(store.read(spin, energies)), entries,
                 [&](const Record& head, const Scalar* values) {
                   const std::size_t source = slab.heads.size() % sources_.size();
                   slab.heads.push_back(head);
                   slab.residual.push_back(head.residual);
                   slab.error_estimate.push_back(head.error_estimate);
                   slab.applications.push_back(head.applications);
                   slab.dos_error.push_back(head.zone_error + head.cluster_error);
                   slab.status.push_back(judge(head, charge_errors_[source]));
                   int& zone_sites = observables_.sites.zone_sites[source];
                   zone_sites = std::max(zone_sites, head.zone_sites);
                   traces.insert(traces.end(), values, values + layout_.green);
                   slab.green.insert(slab.green.end(), values + layout_.green,
                                     values + layout_.off_diagonal);
                   slab.off_diagonal.insert(slab.off_diagonal.end(), values + layout_.off_diagonal,
                                            values + layout_.size);
                 });
    observables_.add(slab, traces);
    return slab;
  }

 private:
  /// A contour is judged as a whole, at its last point.
  Outcome judge(const Record& head, double& error_so_far) {
    const Energies& energies = observables_.energies;
    const double error = head.zone_error + head.cluster_error;
    double over = error / precision_.allowed(head);
    if (energies.is_contour()) {
      error_so_far += std::abs(energies.weights[head.energy]) * error;
      charge_error = std::max(charge_error, error_so_far);
      const bool is_last =
          head.energy + 1 == energies.size() && head.spin + 1 == observables_.potentials.spins;
      over = is_last ? error_so_far / precision_.allowed_charge() : 0;
    }
    excess = std::max(excess, over);
    if (head.status != Outcome::converged) return head.status;
    if (precision_.is_impossible(head)) return Outcome::impossible;
    return precision_.binds() && !(over <= 1) ? Outcome::imprecise : Outcome::converged;
  }

  /// Among this rank's.
  std::size_t place_of(int source) const {
    return std::lower_bound(sources_.begin(), sources_.end(), source) - sources_.begin();
  }

  /// Sends each record to the rank that has its source.
  std::vector<Records> fetch(std::vector<Records> pieces) const {
    if (world_.size() == 1) return pieces;
    Parcels<Record> heads(world_.size());
    Parcels<Scalar> values(world_.size());
    for (Records& held : pieces) {
      for (std::size_t k = 0; k < held.heads.size(); ++k) {
        const int rank = reporter_[held.heads[k].source];
        heads[rank].push_back(held.heads[k]);
        const Scalar* first = &held.values[k * layout_.size];
        values[rank].insert(values[rank].end(), first, first + layout_.size);
      }
      held = {};
    }
    heads = world_.all_to_all(std::move(heads));
    values = world_.all_to_all(std::move(values));
    std::vector<Records> parcels(world_.size());
    for (int rank = 0; rank < world_.size(); ++rank)
      parcels[rank] = {std::move(heads[rank]), std::move(values[rank])};
    return parcels;
  }

  /// Hands on so many sums, as [energy][source]. The terms go in the order of the points, whoever
  /// solved them.
  template <class Take>
  void sum_k_points(const std::vector<Records>& parcels, std::size_t entries,
                    const Take& take) const {
    std::vector<std::pair<const Record*, const Scalar*>> terms;
    for (const Records& parcel : parcels) {
      for (std::size_t k = 0; k < parcel.heads.size(); ++k)
        terms.emplace_back(&parcel.heads[k], &parcel.values[k * layout_.size]);
    }
    const auto key = [](const Record* head) {
      return std::tuple(head->energy, head->source, -head->rung, head->first_k);
    };
    std::sort(terms.begin(), terms.end(),
              [&](const auto& a, const auto& b) { return key(a.first) < key(b.first); });

    std::vector<Scalar> values;
    std::size_t taken = 0;
    auto term = terms.begin();
    for (; term != terms.end() && taken < entries; ++taken) {
      Record sum = *term->first;
      values.assign(term->second, term->second + layout_.size);
      while (++term != terms.end() && term->first->energy == sum.energy &&
             term->first->source == sum.source) {
        if (term->first->rung != sum.rung) continue;
        sum.absorb(*term->first);
        std::transform(values.begin(), values.end(), term->second, values.begin(), std::plus<>());
      }
      take(sum, values.data());
    }
    if (taken != entries || term != terms.end())
      throw ResourceError("some results are missing; has the checkpoint been changed?");
  }

  Observables& observables_;
  const std::vector<int>& reporter_;
  Communicator& world_;
  Points points_;
  RecordLayout layout_;
  const std::vector<int>& sources_;
  Precision precision_;
  std::vector<double> charge_errors_;  // for each of them
};

}  // namespace

GreenSummary collate(Observables& observables, const std::vector<int>& reporter,
                     const RecordStore& store, Communicator& world, GreenSink* sink) {
  trim_heap();
  Collation collation(observables, reporter, world);
  const int energies = observables.energies.size();
  Summariser summariser(observables.geometry, observables.potentials, energies);
  const int at_once = collation.energies_at_once();
  for (int spin = 0; spin < observables.potentials.spins; ++spin) {
    for (int first = 0; first < energies; first += at_once) {
      const GreenSlab slab =
          collation.make_slab(store, spin, {first, std::min(energies, first + at_once)});
      summariser.take(slab, observables.sites);
      if (sink != nullptr) sink->take(slab, observables.sites);
    }
  }
  summariser.take(observables.sites);
  if (sink != nullptr) sink->take(observables.sites);
  const std::vector<double>& between = observables.interstitial;
  GreenSummary summary =
      summariser.of_all_ranks(std::accumulate(between.begin(), between.end(), 0.0), world);
  summary.excess = world.reduce(collation.excess, Reduction::greatest);
  summary.charge_error = world.reduce(collation.charge_error, Reduction::greatest);
  if (sink != nullptr) sink->take(summary);

  return summary;
}

}  // namespace kokkr::detail
