#include <kokkr/green/ladder.hpp>

namespace kokkr::detail {
namespace {

/// In a glass, a few clusters leak far more than the rest. Up to this part of the sources get wider
/// ones of their own.
constexpr double few_sources = 0.01;

void keep_larger(double& most, double value) { most = std::max(most, value); }

/// Nothing if all have the `usual` size.
std::vector<int> unless_all(const std::vector<double>& sizes, int usual) {
  const auto is_usual = [&](double size) { return size == usual; };
  if (std::all_of(sizes.begin(), sizes.end(), is_usual)) return {};
  return {sizes.begin(), sizes.end()};
}

int smallest_zone(const Choice& choice) {
  const std::vector<int>& zones = choice.own.zones;
  return zones.empty() ? choice.zone_sites : *std::min_element(zones.begin(), zones.end());
}

class Ladder {
 public:
  Ladder(const Geometry& geometry, const Choices& choices, const Energies& energies,
         const std::vector<Shortfall>& shortfalls, Communicator& world)
      : geometry_(geometry), world_(world), last_(energies.size()) {
    for (const auto& [choice, chosen] : choices) {
      for (const int energy : chosen) last_[energy] = &choice;
    }
    for (const Shortfall& one : shortfalls) {
      if (last_[one.energy] == nullptr) continue;
      const Choice had = last_[one.energy]->of_source(one.source);
      wishes_.push_back(
          {one.energy, one.source, had,
           next_choice(geometry, had, energies.points[one.energy], one.zone, one.cluster)});
    }
  }

  /// The energies go together if they agree in their usual cluster, and in their largest and their
  /// smallest zone.
  std::map<std::pair<Choice, int>, std::vector<int>> groups() const {
    constexpr double no_hope = HUGE_VAL;
    std::vector<double> zones(last_.size(), -1);
    for (const auto& [energy, source, had, wanted] : wishes_)
      keep_larger(zones[energy],
                  wanted ? std::max(wanted->zone_sites, last_[energy]->zone_sites) : no_hope);
    zones = world_.reduce(std::move(zones), Reduction::greatest);
    const std::vector<int> clusters = usual_clusters();

    std::map<std::pair<Choice, int>, std::vector<int>> groups;
    for (int energy = 0; energy < count(last_); ++energy) {
      if (zones[energy] < 0 || zones[energy] == no_hope) continue;
      const Choice largest{false, clusters[energy], static_cast<int>(zones[energy])};
      groups[{largest, smallest_zone(*last_[energy])}].push_back(energy);
    }
    return groups;
  }

  /// Gives each source the most that it has or wants at any of these energies.
  Choice with_own_sizes(Choice group, const std::vector<int>& chosen) const {
    std::vector<double> zones(geometry_.sources());
    std::vector<double> clusters(zones.size(), group.cluster_sites);
    const auto grant = [&](int source, const Choice& choice) {
      keep_larger(zones[source], choice.zone_sites);
      keep_larger(clusters[source], choice.cluster_sites);
    };
    for (const int energy : chosen) {
      for (int source = 0; source < count(zones); ++source)
        grant(source, last_[energy]->of_source(source));
    }
    for (const Wish& wish : wishes_) {
      if (std::binary_search(chosen.begin(), chosen.end(), wish.energy))
        grant(wish.source, wish.wanted.value());
    }
    group.own = {
        unless_all(world_.reduce(std::move(zones), Reduction::greatest), group.zone_sites),
        unless_all(world_.reduce(std::move(clusters), Reduction::greatest), group.cluster_sites)};
    return group;
  }

 private:
  struct Wish {
    int energy, source;
    Choice had;
    std::optional<Choice> wanted;
  };

  // All sites get a wider cluster if many sources want one, or if one's own has not helped it.
  std::vector<int> usual_clusters() const {
    std::vector<double> widest(last_.size());
    std::vector<double> votes(last_.size());
    for (const auto& [energy, source, had, wanted] : wishes_) {
      if (!wanted || wanted->cluster_sites == had.cluster_sites) continue;
      const bool has_own = had.cluster_sites > last_[energy]->cluster_sites;
      keep_larger(widest[energy], has_own ? had.cluster_sites : wanted->cluster_sites);
      votes[energy] += has_own ? geometry_.sources() : 1;
    }
    widest = world_.reduce(std::move(widest), Reduction::greatest);
    votes = world_.reduce(std::move(votes), Reduction::sum);
    std::vector<int> clusters(last_.size());
    for (int energy = 0; energy < count(last_); ++energy) {
      if (last_[energy] == nullptr) continue;
      clusters[energy] = votes[energy] > few_sources * geometry_.sources()
                             ? static_cast<int>(widest[energy])
                             : last_[energy]->cluster_sites;
    }
    return clusters;
  }

  const Geometry& geometry_;
  Communicator& world_;
  std::vector<const Choice*> last_;  // of each energy that is still climbing
  std::vector<Wish> wishes_;         // of this rank's records
};

}  // namespace

Choices refined(const Geometry& geometry, const Choices& choices, const Energies& energies,
                const std::vector<Shortfall>& shortfalls, Communicator& world) {
  const Ladder ladder(geometry, choices, energies, shortfalls, world);
  Choices larger;
  for (const auto& [group, chosen] : ladder.groups()) {
    std::vector<int>& joined = larger[ladder.with_own_sizes(group.first, chosen)];
    joined.insert(joined.end(), chosen.begin(), chosen.end());
    std::sort(joined.begin(), joined.end());
  }
  return larger;
}

}  // namespace kokkr::detail
