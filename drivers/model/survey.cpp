#include "survey.hpp"

#include <numeric>
#include <set>

#include <kokkr/base/device.hpp>
#include <kokkr/block/schedule.hpp>
#include <kokkr/iterative/feeder.hpp>
#include <kokkr/iterative/rounding.hpp>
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
    return machine_.gpu ? detail::gpu_capacity({machine_.gpu->memory, machine_.cpu.memory})
                        : detail::cpu_capacity(machine_.cpu.memory, machine_.threads);
  }

  double stored_bytes(int /*rows*/, int /*columns*/) const override {
    return detail::padded_bytes(block_size_, machine_);
  }

  detail::ForEach for_each() const override { return detail::before_kokkos; }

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
  for (const int site : problem.options.sources) weights[site] = 1;
  return detail::bisect_space(problem.structure.home_positions(), weights, ranks);
}

/// The timetable is that of a lone rank, which builds even the rows that others would send.
detail::RowCounts count_rows(const detail::RankPlan& plan, int passes,
                             const std::vector<int>& owner) {
  const detail::Clusters& clusters = plan.timetable.clusters;
  std::vector<int> senders(clusters.types().size(), -1);
  detail::RowCounts rows{};
  for (int site = 0; site < count(owner); ++site) {
    if (!clusters.knows(site)) continue;
    ++rows.sites;
    int& sender = senders[clusters.of(site).type];
    if (sender != 0) sender = owner[site];
  }
  std::set<int> shapes;
  std::set<int> neighbours;
  double all_blocks = 0;
  for (const detail::Round& round : plan.timetable.rounds) {
    std::set<int> solved;
    for (const int type : round.builds) {
      all_blocks += clusters.cluster_sites(type);
      shapes.insert(clusters.types()[type].shape);
      if (senders[type] == 0) {
        solved.insert(clusters.types()[type].shape);
        continue;
      }
      neighbours.insert(senders[type]);
      rows.received_blocks += clusters.cluster_sites(type);
    }
    rows.solved += count(solved);
    rows.fresh.push_back(1.0 * count(round.builds) / count(senders));
  }
  rows.shapes = count(shapes);
  rows.neighbours = count(neighbours);
  // Only a later pass makes it hold a row twice.
  rows.held_blocks = std::min(plan.timetable.most_blocks(), passes * all_blocks);
  return rows;
}

/// One for each block of A, and each source that has both its row and its column.
double block_products(const detail::Batch& batch) {
  const auto sources = [&](int row) { return batch.x.column().begin() + batch.x.row_start()[row]; };
  double products = 0;
  std::vector<int> common;
  for (int row = 0; row < batch.a.rows(); ++row) {
    for (int k = batch.a.row_start()[row]; k < batch.a.row_start()[row + 1]; ++k) {
      const int column = batch.a.column()[k];
      common.clear();
      std::set_intersection(sources(row), sources(row + 1), sources(column), sources(column + 1),
                            std::back_inserter(common));
      products += count(common);
    }
  }
  return products;
}

/// Plans a few of the batches, for one point.
void sample_batches(detail::RankPlan& plan, int batch_sources, const detail::ForEach& for_each,
                    Portion& portion) {
  const std::vector<detail::Round>& rounds = plan.timetable.rounds;
  const int samples = std::min(sampled_batches, count(rounds));
  for (int sample = 0; sample < samples; ++sample) {
    const detail::Interval sources =
        rounds[(2 * sample + 1) * count(rounds) / (2 * samples)].sources;
    std::vector<detail::Batch::Column> columns(detail::even_part(sources.size(), batch_sources));
    for (int k = 0; k < count(columns); ++k) columns[k] = {0, k};
    const detail::Batch batch =
        plan.plan_batch({sources.first, sources.first + count(columns)}, 1, columns, for_each)
            ->batch;
    const double solves = 1.0 * samples * count(columns);
    portion.zone += batch.x.blocks() / solves;
    portion.products += block_products(batch) / solves;
    portion.links += 1.0 * batch.a.blocks() / samples;
    portion.stored_blocks += 1.0 * count(batch.stencils) / samples;
  }
  double batches = 0;
  for (const detail::Round& round : rounds)
    batches += detail::divide_up(round.sources.size(), batch_sources);
  portion.batch.sources = portion.sources / batches;
  const detail::Clusters& clusters = plan.timetable.clusters;
  for (int type = 0; type < count(clusters.types()); ++type)
    portion.cluster += 1.0 * clusters.cluster_sites(type) / count(clusters.types());
}

}  // namespace

Portion survey(const GreenProblem& problem, const std::vector<double>& applications, int ranks,
               const detail::MachineModel& machine) {
  const detail::Geometry whole(problem.structure, problem.options);
  const detail::Points points(whole, problem.potentials.spins, problem.energies);
  std::vector<double> costs(points.size());
  for (int point = 0; point < points.size(); ++point) costs[point] = points[point].cost;
  const Group group = busiest_group(costs, count(problem.options.sources), ranks);
  const std::vector<int> owner = owners(problem, group.ranks);
  GreenOptions own = problem.options;
  own.sources.erase(std::remove_if(own.sources.begin(), own.sources.end(),
                                   [&](int site) { return owner[site] != 0; }),
                    own.sources.end());
  const ModelledResources resources(machine, own.block_size());
  const detail::Geometry geometry(problem.structure, own);
  const detail::BatchLimits limits(geometry.structure, own, resources);
  detail::Communicator alone;
  const detail::Division division =
      detail::divide_atoms(geometry, points, {}, 1, alone, resources.for_each());
  detail::RankPlan plan(geometry, division.owner, division.own_sources, limits.sources(), 0, alone,
                        resources.for_each());
  const detail::Passes passes = detail::cut_passes(
      plan, limits, detail::assign_points(geometry, division, points, {}, alone), alone);
  Portion portion{};
  portion.block_size = problem.options.block_size();
  portion.method = problem.options.method;
  portion.lanes = limits.lanes();
  portion.rounds = limits.can_round() &&
                   detail::rounding_pays(problem.energies.points, problem.options.accuracy);
  portion.thins = portion.rounds && detail::may_thin(own);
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
      static_cast<double>(detail::RecordLayout(own).size * sizeof(detail::Scalar));
  portion.screened = !problem.options.screening.is_off();
  portion.fitted = problem.options.screening.is_fitted();
  portion.batch.points = detail::even_part(count(group.points), count(passes[0]));
  portion.rows = count_rows(plan, count(passes), owner);
  sample_batches(plan, limits.sources(), resources.for_each(), portion);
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
  like.options.sources.resize(static_cast<std::size_t>(std::min(sources, ample_sources)));
  like.options.lmax = static_cast<int>(std::ceil(std::sqrt(workload.block_size))) - 1;
  like.options.zone_sites = static_cast<int>(workload.zone);
  like.options.screening.cluster_sites = static_cast<int>(workload.cluster);
  like.options.method = workload.method;
  const ModelledResources resources(machine, workload.block_size);
  const detail::BatchLimits limits(like.structure, like.options, resources);
  const Portion one = detail::estimate_portion(workload, {1.0 * limits.sources(), 1});
  const double points = std::min(limits.members(count(like.options.sources), HUGE_VAL),
                                 limits.points(one.rows.held_blocks));
  Portion portion = detail::estimate_portion(workload, {1.0 * limits.sources(), points});
  portion.lanes = limits.lanes();
  portion.rounds = limits.can_round();
  portion.thins = portion.rounds && detail::may_thin(like.options);
  return portion;
}

}  // namespace kokkr::driver
