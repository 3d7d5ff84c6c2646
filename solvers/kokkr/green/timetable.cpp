#include <algorithm>
#include <atomic>
#include <mutex>

#include <kokkr/cost/allowances.hpp>
#include <kokkr/green/timetable.hpp>
#include <kokkr/kkr/zones.hpp>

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
  const auto start = [&](std::int64_t round) {
    return static_cast<int>(divide_up<std::int64_t>(round * batches, number) * sources /
                            std::max(1, batches));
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

Survey survey_zones(const GreenProblem& problem, const NeighbourSearch& search,
                    const Division& division, const std::vector<Round>& rounds,
                    const ForEach& for_each) {
  std::vector<Rounds> round_of;
  for (int round = 0; round < count(rounds); ++round)
    round_of.resize(rounds[round].sources.end, Rounds{1} << round);
  std::vector<std::atomic<Rounds>> uses(problem.structure.sites());
  std::vector<double> radii(division.sources.size() + 1);
  for_each(count(division.sources), [&](int k) {
    const Zone zone = zone_of(problem, search, problem.sources[division.sources[k]]);
    radii[k] = zone.radius;
    for (const Image& atom : zone.atoms) {
      if ((uses[atom.site] & round_of[k]) == 0) uses[atom.site] |= round_of[k];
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

struct Request {
  int site, round;
};

/// Of one kind.
struct Demand {
  Rounds uses = 0;    // in this rank's zones
  Rounds supply = 0;  // in which this rank must have built it
  int site = -1;      // whose owner builds it
};

}  // namespace

Timetable make_timetable(const GreenProblem& problem, const NeighbourSearch& search,
                         const Division& division, int batch_sources, Communicator& world,
                         const ForEach& for_each) {
  std::vector<Round> rounds = cut_rounds(count(division.sources), batch_sources, world);
  const Survey survey = survey_zones(problem, search, division, rounds, for_each);
  Reference reference(problem, search, world.reduce(survey.widest_zone, Reduction::greatest));
  reference.add(survey.sites, for_each);

  // One site stands for its kind, if possible one of this rank's. A crystal thus sends nothing.
  std::vector<Demand> demands(reference.kinds().size());
  for (int k = 0; k < count(survey.sites); ++k) {
    Demand& demand = demands[reference.cluster(survey.sites[k]).kind];
    demand.uses |= survey.uses[k];
    if (demand.site < 0 || division.owner[survey.sites[k]] == world.rank())
      demand.site = survey.sites[k];
  }
  Parcels<Request> requests(world.size());
  for (int kind = 0; kind < count(demands); ++kind) {
    const int owner = division.owner[demands[kind].site];
    const int round = first_of(demands[kind].uses);
    requests[owner].push_back({demands[kind].site, round});
    if (owner != world.rank()) rounds[round].receives[owner].push_back(kind);
  }

  requests = world.all_to_all(std::move(requests));
  std::vector<int> requested;
  for (const std::vector<Request>& parcel : requests) {
    for (const Request& request : parcel) requested.push_back(request.site);
  }
  reference.add(requested, for_each);
  demands.resize(reference.kinds().size());
  for (int rank = 0; rank < world.size(); ++rank) {
    for (const auto& [site, round] : requests[rank]) {
      const int kind = reference.cluster(site).kind;
      demands[kind].supply |= Rounds{1} << round;
      if (rank != world.rank()) rounds[round].sends[rank].push_back(kind);
    }
  }
  for (int kind = 0; kind < count(demands); ++kind) {
    if (demands[kind].supply != 0) rounds[first_of(demands[kind].supply)].builds.push_back(kind);
    rounds[last_of(demands[kind].supply | demands[kind].uses)].drops.push_back(kind);
  }
  return {std::move(reference), std::move(rounds)};
}

double Timetable::most_blocks() const {
  const auto blocks = [&](const std::vector<int>& kinds) {
    double sum = 0;
    for (const int kind : kinds) sum += reference.cluster_sites(kind);
    return sum;
  };
  const auto arriving = [&](const Round& round) {
    double sum = blocks(round.builds);
    for (const auto& [rank, kinds] : round.receives) sum += blocks(kinds);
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
