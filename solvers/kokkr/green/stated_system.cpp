#include <algorithm>

#include <kokkr/base/memory.hpp>
#include <kokkr/green/batch_size.hpp>
#include <kokkr/green/stated_system.hpp>
#include <kokkr/kkr/dyson.hpp>

namespace kokkr::detail {

StatedSystem state_system(const GreenProblem& problem, int spin, int energy,
                          const ForEach& for_each) {
  require_room_for_all_sources(problem);
  const NeighbourSearch search(problem.structure);
  std::vector<Zone> zones(problem.sources.size());
  for_each(count(zones), [&](int s) { zones[s] = zone_of(problem, search, problem.sources[s]); });
  std::vector<Batch::Column> columns;
  std::vector<int> sites;
  double widest = 0;
  for (const Zone& zone : zones) {
    columns.push_back({0, count(columns)});
    widest = std::max(widest, zone.radius);
    for (const Image& atom : zone.atoms) sites.push_back(atom.site);
  }
  Reference reference(problem, search, widest);
  reference.add(sites, for_each);

  const int size = problem.block_size();
  Dyson dyson{make_batch(problem, reference, zones, 1, columns), size, {{0, {}}}, {}};
  const Batch& batch = dyson.batch;
  HostBlocks a{batch.a, size, size, {}};
  HostBlocks b{batch.b, size, size, {}};
  require_memory(3.0 * sizeof(Scalar) * static_cast<double>(a.index(batch.a.blocks())),
                 free_host_bytes(), "all blocks of A");
  dyson.rows = build_rows(problem, reference, batch.kinds, {{spin, energy, 0, 1, 0}}, for_each);
  a.values.resize(a.index(batch.a.blocks()));
  b.values.resize(b.index(batch.b.blocks()));
  for_each(batch.a.blocks(),
           [&](int k) { dyson.a_block(batch.a_stencil[k], &a.values[a.index(k)]); });
  for_each(batch.b.blocks(), [&](int k) { dyson.b_block(k, &b.values[b.index(k)]); });
  return {{std::move(a),
           std::move(b),
           {batch.x, size, size, {}},
           batch.a.rows() * size,
           count(zones) * size},
          dyson.constants()};
}

}  // namespace kokkr::detail
