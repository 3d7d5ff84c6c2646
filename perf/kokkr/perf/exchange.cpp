#include <kokkr/base/require.hpp>
#include <kokkr/perf/exchange.hpp>
#include <kokkr/perf/portion.hpp>

namespace kokkr::perf {
namespace {

void require_valid(const Workload& w) {
  detail::require(w.atoms >= 1 && w.nodes >= 1 && w.zone >= 1 && w.cluster >= 1 &&
                      w.block_size >= 1 && w.points >= 1 && w.iterations >= 0,
                  "a workload needs at least one atom, node, site, point and row in a block");
}

}  // namespace

Exchange paper_exchange(const Workload& workload) {
  require_valid(workload);
  const double solves = workload.points * workload.atoms / workload.nodes;
  const double applications = 2 * workload.iterations * solves;
  const double blocks = workload.zone * workload.cluster;
  const double block = detail::block_bytes(workload.block_size);
  return {applications * blocks * detail::product_flops(workload.block_size),
          applications * blocks * block, applications * workload.cluster * block,
          solves * (2 * workload.zone + blocks) * block, solves * blocks * block};
}

Exchange kokkr_exchange(const Workload& workload, double batch) {
  require_valid(workload);
  detail::require(batch >= 1, "a batch holds at least one atom, not {}", batch);
  return detail::exchange_of(detail::estimate_portion(workload, {batch, 1}), true);
}

Exchange jacobi_exchange(const JacobiWorkload& workload) {
  const auto [rows, columns, nodes, iterations] = workload;
  detail::require(rows >= 1 && columns >= 1 && nodes >= 1 && iterations >= 0,
                  "a workload needs at least one row, column and node");
  const double points = std::ceil(rows / nodes) * columns;
  const double halos = iterations * std::min(2.0, std::min(nodes, rows) - 1) * columns * 8;
  return {7 * iterations * points, 16 * iterations * points, 8 * iterations * points,
          16 * points + 2 * halos, halos};
}

Exchange paper_jacobi_exchange(const JacobiWorkload& workload) {
  Exchange exchange = jacobi_exchange(workload);
  exchange.flops = 6 * exchange.stores / 8;
  exchange.loads = 3 * exchange.stores;
  return exchange;
}

}  // namespace kokkr::perf
