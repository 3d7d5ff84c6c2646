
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
    require(Interval{0, sources}.holds(record.source), "the checkpoint is damaged");
    if (const int point = points.find(record); point >= 0) ++records[point];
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

/// The work that is left for each site. A finished source still has its results to put together.
std::vector<double> site_weights(const Geometry& geometry, const Points& points,
                                 const OpenPoints& open, const std::vector<Record>& finished,
                                 Communicator& world, const ForEach& for_each) {
  constexpr double least_weight = 0.1;
  const int sources = geometry.sources();
  const double all = std::accumulate(open.costs.begin(), open.costs.end(), 0.0);
  std::vector<double> done(sources);
  for (const Record& record : finished) {
    const int point = points.find(record);
    if (std::binary_search(open.numbers.begin(), open.numbers.end(), point))
      done[record.source] += points[point].cost / all;
  }
  done = world.reduce(std::move(done), Reduction::sum);

  std::vector<double> zones(sources, 1);
  if (const std::optional<double> radius = geometry.options.zone_radius;
      radius && world.size() > 1) {
    zones.assign(sources, 0);
    for_each(divide_up(sources - world.rank(), world.size()), [&](int k) {
      const int source = world.rank() + k * world.size();
      zones[source] = count(geometry.search.within(geometry.site_of(source), *radius));
    });
    zones = world.reduce(std::move(zones), Reduction::sum);
  }

  std::vector<double> weights(geometry.structure.sites());
  for (int source = 0; source < sources; ++source)
    weights[geometry.site_of(source)] = std::max(least_weight, 1 - done[source]) * zones[source];
  return weights;
}

std::vector<int> own_sources(const Geometry& geometry, const std::vector<int>& owner, int rank) {
  std::vector<int> sources;
  std::vector<Image> homes;
  for (int source = 0; source < geometry.sources(); ++source) {
    if (owner[geometry.site_of(source)] != rank) continue;
    sources.push_back(source);
    homes.push_back(geometry.structure.home(geometry.site_of(source)));
  }
  std::vector<int> ordered = curve_order(geometry.structure, homes);
  for (int& entry : ordered) entry = sources[entry];
  return ordered;
}

/// A species is reported by an owner of its first site, and by the root if it has no site.
void divide_species(const Structure& structure, const Communicator& world, Division& division) {
  const int ranks = world.size() / division.groups;
  std::vector<int> reporter(1 +
                            *std::max_element(structure.species.begin(), structure.species.end()));
  std::set<int> own;
  for (int site = structure.sites() - 1; site >= 0; --site) {
    const int species = structure.species[site];
    reporter[species] = species % division.groups * ranks + division.owner[site] % ranks;
    if (division.owner[site] == world.rank()) own.insert(species);
  }
  for (int species = 0; species < count(reporter); ++species) {
    if (reporter[species] != world.rank()) continue;
    division.reported_species.push_back(species);
    own.insert(species);
  }
  division.own_species.assign(own.begin(), own.end());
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

Division divide_atoms(const Geometry& geometry, const Points& points,
                      const std::vector<Record>& finished, int groups, Communicator& world,
                      const ForEach& for_each) {
  const OpenPoints open = open_points(points, geometry.sources(), finished, world);
  Division division;
  division.groups = groups > 0 ? groups : best_groups(open.costs, geometry.sources(), world.size());
  const int ranks = world.size() / division.groups;
  division.owner =
      bisect_space(geometry.structure.home_positions(),
                   site_weights(geometry, points, open, finished, world, for_each), ranks);
  for (int source = 0; source < geometry.sources(); ++source) {
    division.reporter.push_back(source % division.groups * ranks +
                                division.owner[geometry.site_of(source)]);
    if (division.reporter.back() == world.rank()) division.reported_sources.push_back(source);
  }
  for (int& owner : division.owner) owner += world.rank() / ranks * ranks;
  division.own_sources = own_sources(geometry, division.owner, world.rank());
  divide_species(geometry.structure, world, division);
  return division;
}

Assignment assign_points(const Geometry& geometry, const Division& division, Points points,
                         const std::vector<Record>& finished, Communicator& world) {
  const OpenPoints open = open_points(points, geometry.sources(), finished, world);
  const int ranks = world.size() / division.groups;
  std::vector<int> group_of(points.size(), -1);
  const std::vector<std::vector<int>> hands = deal_by_cost(open.costs, division.groups);
  for (int group = 0; group < division.groups; ++group) {
    for (const int card : hands[group]) group_of[open.numbers[card]] = group;
  }

  Assignment work{std::move(points), {}, {}, {}};
  for (const int point : open.numbers) {
    if (group_of[point] != world.rank() / ranks) continue;
    work.points.push_back(point);
    work.cost += work.all[point].cost * count(division.own_sources);
  }

  Parcels<Record> news(world.size());
  for (const Record& record : finished) {
    const int point = work.all.find(record);
    const int group = point < 0 ? -1 : group_of[point];
    if (group >= 0)
      news[group * ranks + division.owner[geometry.site_of(record.source)] % ranks].push_back(
          record);
  }
  for (const std::vector<Record>& parcel : world.all_to_all(std::move(news))) {
    for (const Record& record : parcel) {
      const int point = work.all.find(record);
      if (work.finished.emplace(point, record.source).second) work.cost -= work.all[point].cost;
    }
  }

  for (const int source : division.own_sources) {
    const auto is_open = [&](int point) { return work.is_open(point, source); };
    if (work.finished.empty() || std::any_of(work.points.begin(), work.points.end(), is_open))
      work.sources.push_back(source);
  }
  return work;
}

}  // namespace kokkr::detail
