#include "survey.hpp"

#include <future>
#include <numeric>
#include <set>

#include <kokkr/block/schedule.hpp>
#include <kokkr/green/feeder.hpp>
#include <kokkr/parallel/partition.hpp>
#include <kokkr/perf/footprint.hpp>

namespace kokkr::driver {
namespace {

using detail::count;
using detail::GreenProblem;
using detail::Portion;

constexpr int sampled_batches = 4;

/// The modelled machine's memory, and this one's threads. It needs no Kokkos.
class ModelledResources final : public detail::Resources {
 public:
  ModelledResources(const detail::MachineModel& machine, int block_size)
      : machine_(machine), block_size_(block_size) {}

  detail::Capacity capacity() const override {
    return machine_.gpu ? detail::gpu_capacity(machine_.gpu->memory, machine_.cpu.memory)
                        : detail::cpu_capacity(machine_.cpu.memory, machine_.threads);
  }

  double bytes_per_block(int /*block_size*/, double pairs) const override {
    return detail::solver_bytes(block_size_, pairs, machine_);
  }

  detail::ForEach for_each() const override {
    return [](int tasks, const std::function<void(int)>& work) {
      const int threads =
          std::clamp<int>(static_cast<int>(std::thread::hardware_concurrency()), 1, 8);
      std::vector<std::future<void>> all(std::min(threads, tasks));
      for (int thread = 0; thread < count(all); ++thread) {
        all[thread] = std::async(std::launch::async, [=, &work] {
          for (int task = thread; task < tasks; task += threads) work(task);
        });
      }
      for (std::future<void>& one : all) one.get();
    };
  }

 private:
  const detail::MachineModel& machine_;
  int block_size_;
};

struct Group {
  int ranks;
  std::vector<int> points;
};

Group busiest_group(const std::vector<double>& costs, int sources, int ranks) {
  const int groups = detail::best_groups(costs, sources, ranks);
  const auto cost = [&](const std::vector<int>& hand) {
    return std::accumulate(hand.begin(), hand.end(), 0.0,
                           [&](double sum, int point) { return sum + costs[point]; });
  };
  const std::vector<std::vector<int>> hands = detail::deal_by_cost(costs, groups);
  return {ranks / groups, *std::max_element(hands.begin(), hands.end(),
                                            [&](auto& a, auto& b) { return cost(a) < cost(b); })};
}

std::vector<int> owners(const GreenProblem& problem, int ranks) {
  std::vector<double> weights(problem.structure.sites());
  for (const int site : problem.sources) weights[site] = 1;
  return detail::bisect_space(problem.structure.home_positions(), weights, ranks);
}

/// The timetable is that of a lone rank, which builds even the rows that others would send.
detail::RowCounts count_rows(const detail::Assignment& work, const std::vector<int>& owner) {
  const detail::Reference& reference = work.timetable.reference;
  std::vector<int> senders(reference.kinds().size(), -1);
  detail::RowCounts rows{};
  for (int site = 0; site < count(owner); ++site) {
    if (!reference.knows(site)) continue;
    ++rows.sites;
    int& sender = senders[reference.cluster(site).kind];
    if (sender != 0) sender = owner[site];
  }
  std::set<int> shapes;
  std::set<int> neighbours;
  double all_blocks = 0;
  for (const detail::Round& round : work.timetable.rounds) {
    std::set<int> solved;
    for (const int kind : round.builds) {
      all_blocks += reference.cluster_sites(kind);
      shapes.insert(reference.kinds()[kind].shape);
      if (senders[kind] == 0) {
        solved.insert(reference.kinds()[kind].shape);
        continue;
      }
      neighbours.insert(senders[kind]);
      rows.received_blocks += reference.cluster_sites(kind);
    }
    rows.solved += count(solved);
    rows.fresh.push_back(1.0 * count(round.builds) / count(senders));
  }
  rows.shapes = count(shapes);
  rows.neighbours = count(neighbours);
  // Only a later pass makes it hold a row twice.
  rows.held_blocks = std::min(work.timetable.most_blocks(), count(work.passes) * all_blocks);
  return rows;
}

/// Plans a few of the batches, for one point.
void sample_batches(const detail::Assignment& work, const detail::ForEach& for_each,
                    Portion& portion) {
  const std::vector<detail::Round>& rounds = work.timetable.rounds;
  const int samples = std::min(sampled_batches, count(rounds));
  for (int sample = 0; sample < samples; ++sample) {
    const detail::Interval sources =
        rounds[(2 * sample + 1) * count(rounds) / (2 * samples)].sources;
    std::vector<detail::Zone> zones(detail::even_part(sources.size(), work.limits.sources()));
    std::vector<detail::Batch::Column> columns(zones.size());
    for_each(count(zones), [&](int k) {
      const int site = work.problem.sources[work.division.sources[sources.first + k]];
      zones[k] = detail::zone_of(work.problem, work.search, site);
      columns[k] = {0, k};
    });
    const detail::Batch batch =
        detail::make_batch(work.problem, work.timetable.reference, zones, 1, columns);
    const detail::MatrixShape a(batch.a, 1, {});
    const double solves = 1.0 * samples * count(zones);
    portion.zone += batch.x.blocks() / solves;
    portion.products +=
        (count(detail::make_schedule(&a, {batch.x, 1, 1}, {}, 1).pairs) - 1) / solves;
    portion.links += 1.0 * batch.a.blocks() / samples;
    portion.stored_blocks += 1.0 * count(batch.stencils) / samples;
  }
  double batches = 0;
  for (const detail::Round& round : rounds)
    batches += detail::divide_up(round.sources.size(), work.limits.sources());
  portion.batch.sources = portion.sources / batches;
  const detail::Reference& reference = work.timetable.reference;
  for (int kind = 0; kind < count(reference.kinds()); ++kind)
    portion.cluster += 1.0 * reference.cluster_sites(kind) / count(reference.kinds());
}

}  // namespace

Portion survey(const GreenProblem& problem, const std::vector<double>& applications, int ranks,
               const detail::MachineModel& machine) {
  const detail::Points points(problem);
  std::vector<double> costs(points.size());
  for (int point = 0; point < points.size(); ++point) costs[point] = points[point].cost;
  const Group group = busiest_group(costs, count(problem.sources), ranks);
  const std::vector<int> owner = owners(problem, group.ranks);
  GreenProblem own = problem;
  own.sources.erase(std::remove_if(own.sources.begin(), own.sources.end(),
                                   [&](int site) { return owner[site] != 0; }),
                    own.sources.end());

  const ModelledResources resources(machine, problem.block_size());
  detail::Communicator alone;
  const detail::Assignment work(own, {}, 1, resources, alone);
  Portion portion{};
  portion.block_size = problem.block_size();
  portion.method = problem.method;
  portion.atoms = problem.structure.sites();
  portion.sources = count(own.sources);
  portion.points = count(group.points);
  double k_points = 0;
  for (const int point : group.points) {
    k_points += points[point].k_count;
    portion.applications += points[point].k_count * applications[points[point].energy];
  }
  portion.applications /= k_points;
  portion.k_points = k_points / portion.points;
  portion.result_bytes =
      static_cast<double>(detail::RecordLayout(problem).size * sizeof(detail::Scalar));
  portion.screened = problem.screening.barrier != 0;
  portion.batch.points = detail::even_part(count(group.points), count(work.passes[0]));
  portion.rows = count_rows(work, owner);
  sample_batches(work, resources.for_each(), portion);
  return portion;
}

Portion survey(perf::Workload workload, int ranks, const detail::MachineModel& machine) {
  const Group group =
      busiest_group(std::vector<double>(static_cast<std::size_t>(workload.points), 1),
                    static_cast<int>(workload.atoms), ranks);
  workload.nodes = group.ranks;
  workload.points = count(group.points);

  // The limits of a batch depend on these numbers alone.
  constexpr double ample_sources = 1e6;
  const double sources = std::ceil(workload.atoms / workload.nodes);
  GreenProblem like;
  like.structure.positions.resize(1);
  like.sources.resize(static_cast<std::size_t>(std::min(sources, ample_sources)));
  like.lmax = static_cast<int>(std::ceil(std::sqrt(workload.block_size))) - 1;
  like.zone_sites = static_cast<int>(workload.zone);
  like.screening.cluster_sites = static_cast<int>(workload.cluster);
  const detail::BatchLimits limits(like, detail::Points(like),
                                   ModelledResources(machine, workload.block_size));
  const Portion one = detail::estimate_portion(workload, {1.0 * limits.sources(), 1});
  const double points =
      std::min(limits.members(count(like.sources), HUGE_VAL), limits.points(one.rows.held_blocks));
  return detail::estimate_portion(workload, {1.0 * limits.sources(), points});
}

}  // namespace kokkr::driver
