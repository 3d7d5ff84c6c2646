#include <algorithm>

#include <kokkr/block/schedule.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/perf/portion.hpp>

namespace kokkr::detail {
namespace {

/// What stays of A among the streaming vectors, and of a whole batch. The fit finds what a miss
/// costs.
constexpr double cached_operator_bytes = 4e6, cached_batch_bytes = 64e6;

/// Of a site, that are not faint. They are 13 to 45, the more at a higher energy or a lower
/// barrier.
constexpr double strong_links = 22, strong_fitted_links = 19;

/// Those of a box. A region that is narrower than a zone has more.
constexpr double fewest_neighbours = 26;

/// The sites in the zones of so many sources. A stretch of a Morton curve is no ball, and counts as
/// one that is a fifth wider.
double covered_sites(double zone, double sources) {
  return std::pow(std::cbrt(zone) + 1.2 * (std::cbrt(sources) - 1), 3);
}

/// The blocks of the operator on a ball of sites. Links that leave it are cut.
double links_within(double sites, double cluster) {
  if (sites <= cluster) return sites * std::max(1.0, 15.0 / 32 * sites);
  const double reach = std::cbrt(cluster / sites);
  return sites * std::max(1.0, cluster * (1 - 9.0 / 16 * reach + std::pow(reach, 3) / 32));
}

/// The applications that a solve saves while B spreads over its zone. n links reach about
/// (n + 1/2)^3 / 1.5^3 times as many sites as one.
double spared_applications(const Portion& portion) {
  double spared = 0;
  for (int links = 2; links < portion.applications; ++links)
    spared += std::max(0.0, 1 - portion.cluster * std::pow((links + 0.5) / 1.5, 3) / portion.zone);
  return spared;
}

/// Of the products in a recurrence, that it leaves out.
double faint_share(const Portion& portion) {
  const double strong = portion.fitted ? strong_fitted_links : strong_links;
  return portion.thins && 2 * strong <= portion.cluster ? 1 - strong / portion.cluster : 0;
}

/// Of its applications, that are checks.
double exact_share(const Portion& portion) {
  return std::min(1.0, usual_checks / portion.applications);
}

/// Of all products.
double done_share(const Portion& portion) {
  return 1 - (1 - exact_share(portion)) * faint_share(portion);
}

/// The part of the accesses to so many bytes that miss a cache.
double uncached(double bytes, double cache) { return 1 / (1 + std::pow(cache / bytes, 2)); }

double equal_part(double total, double limit) {
  return total / std::ceil(total / std::max(1.0, std::floor(limit)));
}

RowCounts estimate_rows(const Portion& portion) {
  const auto sites = [&](double sources) {
    return std::min(portion.atoms, covered_sites(portion.zone, sources));
  };
  const double all = sites(portion.sources);
  const double foreign = std::max(0.0, all - portion.sources);
  const double rounds =
      std::min<double>(max_rounds, std::round(portion.sources / portion.batch.sources));
  // Half way, a rank holds the rows of two rounds and those along the cut through its region.
  const double cut = std::max(0.0, 2 * sites(portion.sources / 2) - all);
  const double held = std::min(all, cut + sites(2 * portion.sources / rounds));
  const double others = std::ceil(portion.atoms / portion.sources) - 1;
  RowCounts rows{all,
                 all,
                 portion.sources,
                 foreign * portion.cluster,
                 held * portion.cluster,
                 std::min(others, std::max(fewest_neighbours, foreign / portion.sources)),
                 {}};
  double before = 0;
  for (int round = 1; round <= static_cast<int>(rounds); ++round) {
    const double now = sites(std::max(1.0, portion.sources * round / rounds));
    rows.fresh.push_back((now - before) / all);
    before = now;
  }
  return rows;
}

}  // namespace

Portion estimate_portion(const perf::Workload& workload, BatchShape batch) {
  Portion portion{};
  portion.block_size = workload.block_size;
  portion.method = workload.method;
  portion.atoms = workload.atoms;
  portion.sources = std::ceil(workload.atoms / workload.nodes);
  portion.points = workload.points;
  portion.applications = workload.iterations * (workload.method == Method::tfqmr ? 2 : 1);
  portion.result_bytes = block_bytes(workload.block_size);
  portion.zone = workload.zone;
  portion.cluster = workload.cluster;
  portion.products = links_within(workload.zone, workload.cluster);
  portion.batch = {equal_part(portion.sources, batch.sources),
                   std::ceil(equal_part(portion.points, batch.points))};
  portion.links =
      std::min(links_within(covered_sites(workload.zone, portion.batch.sources), workload.cluster),
               portion.batch.sources * portion.products);
  // Images of one site share their blocks.
  portion.stored_blocks = std::min(portion.links, workload.atoms * workload.cluster);
  portion.rows = estimate_rows(portion);
  return portion;
}

perf::Exchange exchange_of(const Portion& portion, bool on_gpu) {
  const double block = block_bytes(portion.block_size);
  const double sweeps = portion.solves() * portion.applications;
  const VectorTraffic traffic = traffic_of(portion.method);
  // A large vector leaves a GPU's cache between a row and its far neighbours. Counters show two
  // more passes over the one that is multiplied.
  const double vector = portion.batch.sources * portion.zone * block;
  const double reads = traffic.reads + (on_gpu ? 2 * uncached(vector, cached_batch_bytes) : 0);

  // Each group of sources reads the part of A that its zones cover.
  const double batch = portion.batch.sources;
  const double groups = std::ceil(batch / sources_in_group(on_gpu));
  const double covered =
      covered_sites(portion.zone, batch / groups) / covered_sites(portion.zone, batch);
  const double missed = uncached(portion.stored_blocks * block, cached_operator_bytes);
  const double a_blocks = groups * missed * covered * portion.links / batch;
  const double plan = portion.products * sizeof(Pair) + portion.zone * sizeof(Task);

  return {sweeps * portion.products * product_flops(portion.block_size) * done_share(portion),
          sweeps * ((reads * portion.zone + a_blocks) * block + plan),
          sweeps * traffic.writes * portion.zone * block,
          portion.points * portion.rows.shapes * portion.cluster * block +
              portion.solves() * (portion.zone * sizeof(Task) + block),
          portion.points * portion.rows.received_blocks * block};
}

std::map<std::string, Amounts> amounts_of(const Portion& portion, bool on_gpu) {
  const perf::Exchange exchange = exchange_of(portion, on_gpu);
  const auto rounds = static_cast<double>(portion.rows.fresh.size());
  const double blocks = portion.solves() * portion.zone;
  const double clusters = portion.screened ? portion.rows.solved * portion.points : 0;
  const double batch_bytes =
      (solver_vectors * blocks / portion.batches() + portion.batch.points * portion.stored_blocks) *
      block_bytes(portion.block_size);

  // The rates are those of double precision.
  const double recurring_share =
      std::max(0.0, 1 - exact_share(portion) - spared_applications(portion) / portion.applications);
  const double effort =
      exact_share(portion) + recurring_share * (portion.rounds ? rounded_share : 1);
  const double arithmetic = effort - recurring_share * rounded_share * faint_share(portion);
  const double traffic = effort * (exchange.loads + exchange.stores);

  const double order = portion.cluster * portion.block_size;
  return {
      {"setup",
       {{"calls", 1},
        {"atoms", portion.atoms},
        {"sites", portion.sources * portion.zone},
        {"links", portion.rows.sites * portion.cluster}}},
      {"operator",
       {{"calls", rounds * portion.points},
        {"flops", clusters * 8 * order * order * (order / 3 + portion.block_size)},
        {"bytes", clusters * 16 * order * order},
        {"links", clusters * portion.cluster}}},
      {"update",
       {{"calls", rounds * portion.passes() * portion.rows.neighbours},
        {"bytes", exchange.network}}},
      {"plan",
       {{"calls", portion.batches()},
        {"sites", portion.passes() * portion.sources * portion.zone},
        {"links", portion.batches() * portion.links},
        {"blocks", blocks}}},
      {"load",
       {{"calls", portion.batches()},
        {"bytes", exchange.transfers},
        {"links", portion.solves() / portion.batch.sources * portion.stored_blocks},
        {"products", portion.solves() * portion.products},
        {"blocks", blocks}}},
      {"solve",
       {{"calls", portion.batches() * portion.applications},
        {"flops", arithmetic * exchange.flops / done_share(portion)},
        {"bytes", traffic},
        {"far_bytes", traffic * uncached(batch_bytes, cached_batch_bytes)},
        {"blocks", blocks},
        {"sources", portion.solves()}}},
      {"output", {{"calls", portion.points}, {"sources", portion.sources * portion.points}}},
  };
}

}  // namespace kokkr::detail
