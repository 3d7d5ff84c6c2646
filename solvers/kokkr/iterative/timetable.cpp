#include <atomic>
#include <mutex>

#include <kokkr/cost/allowances.hpp>
#include <kokkr/iterative/timetable.hpp>

namespace kokkr::detail {
namespace {

using Rounds = std::uint32_t;  // a bit for each
static_assert(max_rounds == 8 * sizeof(Rounds));

int first_of(Rounds rounds) { return __builtin_ctz(rounds); }
int last_of(Rounds rounds) { return max_rounds - 1 - __builtin_clz(rounds); }

/// Each holds whole batches.
std::vector<Round> cut_rounds(int sources, int batch_sources, Communicator& world) {
  const int batches = divide_up(sources, batch_sources);
  const auto number =
      static_cast<int>(world.reduce(std::clamp(batches, 1, max_rounds), Reduction::greatest));
  // The first is a short one, since nothing hides the building of its rows.
  const auto start = [&](std::int64_t round) {
    const std::int64_t before = batches < number ? divide_up<std::int64_t>(round * batches, number)
                                                 : round * batches / number;
    return static_cast<int>(before * sources / std::max(1, batches));
  };
  std::vector<Round> rounds(number);
  for (int round = 0; round < number; ++round)
    rounds[round].sources = {start(round), start(round + 1)};
  return rounds;
}

struct Survey {
  std::vector<int> sites;    // that lie in any zone
  std::vector<Rounds> uses;  // of each of them
  double widest_zone = 0;
};

/// Or a few more.
NeighbourSearch::Ball sites_in_zone(const Geometry& geometry, int source) {
  const GreenOptions& options = geometry.options;
  // zone_of refuses, before any work, a zone that is too small for the off-diagonal blocks.
  if (!options.sums_k_points() && !options.zone_radius && options.off_diagonal_sites == 0)
    return geometry.search.ball_of(geometry.site_of(source), geometry.zone_sites(source));
  const Zone zone = zone_of(geometry, source);
  NeighbourSearch::Ball ball{{}, zone.radius};
  for (const Image& atom : zone.atoms) ball.sites.push_back(atom.site);
  return ball;
}

Survey survey_zones(const Geometry& geometry, const std::vector<int>& sources,
                    const std::vector<Round>& rounds, const ForEach& for_each) {
  std::vector<Rounds> round_of;
  for (int round = 0; round < count(rounds); ++round)
    round_of.resize(rounds[round].sources.end, Rounds{1} << round);
  std::vector<std::atomic<Rounds>> uses(geometry.structure.sites());
  std::vector<double> radii(sources.size() + 1);
  for_each(count(sources), [&](int k) {
    const NeighbourSearch::Ball zone = sites_in_zone(geometry, sources[k]);
    radii[k] = zone.radius;
    for (const int site : zone.sites) {
      if ((uses[site] & round_of[k]) == 0) uses[site] |= round_of[k];
    }
  });
  Survey survey{{}, {}, *std::max_element(radii.begin(), radii.end())};
  for (int site = 0; site < count(uses); ++site) {
    if (uses[site] == 0) continue;
    survey.sites.push_back(site);
    survey.uses.push_back(uses[site]);
  }
  return survey;
}

struct Order {
  int site, round;
};

/// Of one type.
struct Demand {
  Rounds uses = 0;    // in this rank's zones
  Rounds supply = 0;  // in which this rank must have built it
  int site = -1;      // whose owner builds it
};

}  // namespace

Timetable make_timetable(const Geometry& geometry, const std::vector<int>& owner,
                         const std::vector<int>& sources, int batch_sources, Communicator& world,
                         const ForEach& for_each) {
  std::vector<Round> rounds = cut_rounds(count(sources), batch_sources, world);
  const Survey survey = survey_zones(geometry, sources, rounds, for_each);
  Clusters clusters(geometry, world.reduce(survey.widest_zone, Reduction::greatest));
  clusters.add(survey.sites, for_each);

  // One site stands for its type, if possible one of this rank's. A crystal thus sends nothing.
  std::vector<Demand> demands(clusters.types().size());
  for (int k = 0; k < count(survey.sites); ++k) {
    Demand& demand = demands[clusters.of(survey.sites[k]).type];
    demand.uses |= survey.uses[k];
    if (demand.site < 0 || owner[survey.sites[k]] == world.rank()) demand.site = survey.sites[k];
  }
  Parcels<Order> orders(world.size());
  for (int type = 0; type < count(demands); ++type) {
    const int builder = owner[demands[type].site];
    const int round = first_of(demands[type].uses);
    orders[builder].push_back({demands[type].site, round});
    if (builder != world.rank()) rounds[round].receives[builder].push_back(type);
  }

  orders = world.all_to_all(std::move(orders));
  std::vector<int> requested;
  for (const std::vector<Order>& parcel : orders) {
    for (const Order& order : parcel) requested.push_back(order.site);
  }
  clusters.add(requested, for_each);
  demands.resize(clusters.types().size());
  for (int rank = 0; rank < world.size(); ++rank) {
    for (const auto& [site, round] : orders[rank]) {
      const int type = clusters.of(site).type;
      demands[type].supply |= Rounds{1} << round;
      if (rank != world.rank()) rounds[round].sends[rank].push_back(type);
    }
  }
  for (int type = 0; type < count(demands); ++type) {
    if (demands[type].supply != 0) rounds[first_of(demands[type].supply)].builds.push_back(type);
    rounds[last_of(demands[type].supply | demands[type].uses)].drops.push_back(type);
  }
  return {std::move(clusters), std::move(rounds)};
}

double Timetable::most_blocks() const {
  const auto blocks = [&](const std::vector<int>& types) {
    double sum = 0;
    for (const int type : types) sum += clusters.cluster_sites(type);
    return sum;
  };
  const auto arriving = [&](const Round& round) {
    double sum = blocks(round.builds);
    for (const auto& [rank, types] : round.receives) sum += blocks(types);
    return sum;
  };
  double held = arriving(rounds[0]);
  double most = 1;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    held += arriving(rounds[(round + 1) % rounds.size()]);
    most = std::max(most, held);
    held -= blocks(rounds[round].drops);
  }
  return most;
}

}  // namespace kokkr::detail
