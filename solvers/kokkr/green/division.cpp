#include <algorithm>
#include <numeric>

#include <kokkr/base/require.hpp>
#include <kokkr/green/division.hpp>
#include <kokkr/parallel/partition.hpp>

namespace kokkr::detail {
namespace {

/// The costs of points are guesses, so more groups must promise to need less than this part of the
/// time.
constexpr double worthwhile = 0.95;

struct OpenPoints {
  std::vector<int> numbers;
  std::vector<double> costs;
};

OpenPoints open_points(const Points& points, int sources, const std::vector<Record>& finished,
                       Communicator& world) {
  std::vector<double> records(points.size());
  for (const Record& record : finished) {
    require(
        Interval{0, points.size()}.holds(record.point) && Interval{0, sources}.holds(record.source),
        "the checkpoint is damaged");
    ++records[record.point];
  }
  records = world.reduce(std::move(records), Reduction::sum);
  OpenPoints open;
  for (int point = 0; point < points.size(); ++point) {
    if (records[point] >= sources) continue;
    open.numbers.push_back(point);
    open.costs.push_back(points[point].cost);
  }
  return open;
}

/// The work that is left for each site.
std::vector<double> site_weights(const GreenProblem& problem, const NeighbourSearch& search,
                                 std::vector<double> done, double all, Communicator& world,
                                 const ForEach& for_each) {
  const int sources = count(problem.sources);
  done = world.reduce(std::move(done), Reduction::sum);
  std::vector<double> zones(sources, problem.zone_radius ? 0 : 1);
  if (const std::optional<double> radius = problem.zone_radius; radius && world.size() > 1) {
    for_each(divide_up(sources - world.rank(), world.size()), [&](int k) {
      const int source = world.rank() + k * world.size();
      zones[source] = count(search.within(problem.sources[source], *radius));
    });
    zones = world.reduce(std::move(zones), Reduction::sum);
  }
  std::vector<double> weights(problem.structure.sites());
  for (int source = 0; source < sources; ++source)
    weights[problem.sources[source]] = std::max(0.0, all - done[source]) * zones[source];
  return weights;
}

std::vector<int> own_sources(const GreenProblem& problem, const Division& division, int rank) {
  std::vector<int> sources;
  std::vector<Image> homes;
  for (int source = 0; source < count(problem.sources); ++source) {
    const auto is_open = [&](int point) { return division.is_open(point, source); };
    if (division.owner[problem.sources[source]] != rank ||
        std::none_of(division.points.begin(), division.points.end(), is_open))
      continue;
    sources.push_back(source);
    homes.push_back(problem.structure.home(problem.sources[source]));
  }
  std::vector<int> ordered = curve_order(problem.structure, homes);
  for (int& entry : ordered) entry = sources[entry];
  return ordered;
}

}  // namespace

int best_groups(const std::vector<double>& costs, int sources, int ranks) {
  int best = 1;
  double least = HUGE_VAL;
  for (int groups = 1; groups <= ranks; ++groups) {
    if (ranks % groups != 0) continue;
    double longest = 0;
    for (const std::vector<int>& hand : deal_by_cost(costs, groups)) {
      double cost = 0;
      for (const int point : hand) cost += costs[point];
      longest = std::max(longest, cost * divide_up(sources, ranks / groups));
    }
    if (longest < worthwhile * least) std::tie(best, least) = std::pair(groups, longest);
  }
  return best;
}

Division divide_work(const GreenProblem& problem, const Points& points,
                     const NeighbourSearch& search, const std::vector<Record>& finished, int groups,
                     Communicator& world, const ForEach& for_each) {
  require(groups == 0 || world.size() % groups == 0,
          "--groups is {}, which does not divide the {} ranks", groups, world.size());
  const OpenPoints open = open_points(points, count(problem.sources), finished, world);
  Division division;
  division.groups =
      groups > 0 ? groups : best_groups(open.costs, count(problem.sources), world.size());
  const int ranks = world.size() / division.groups;

  std::vector<int> group_of(points.size(), -1);
  const std::vector<std::vector<int>> hands = deal_by_cost(open.costs, division.groups);
  for (int group = 0; group < division.groups; ++group) {
    for (const int card : hands[group]) group_of[open.numbers[card]] = group;
  }
  std::copy_if(open.numbers.begin(), open.numbers.end(), std::back_inserter(division.points),
               [&](int point) { return group_of[point] == world.rank() / ranks; });

  std::vector<double> done(problem.sources.size());
  for (const Record& record : finished)
    done[record.source] += group_of[record.point] < 0 ? 0 : points[record.point].cost;
  const double all = std::accumulate(open.costs.begin(), open.costs.end(), 0.0);
  division.owner =
      bisect_space(problem.structure.home_positions(),
                   site_weights(problem, search, std::move(done), all, world, for_each), ranks);

  Parcels<Record> news(world.size());
  for (const Record& record : finished) {
    const int group = group_of[record.point];
    if (group >= 0)
      news[group * ranks + division.owner[problem.sources[record.source]]].push_back(record);
  }
  for (const std::vector<Record>& parcel : world.all_to_all(std::move(news))) {
    for (const Record& record : parcel) division.finished.emplace(record.point, record.source);
  }
  for (int& owner : division.owner) owner += world.rank() / ranks * ranks;
  division.sources = own_sources(problem, division, world.rank());
  return division;
}

}  // namespace kokkr::detail
