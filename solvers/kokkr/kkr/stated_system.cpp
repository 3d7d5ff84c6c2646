#include <algorithm>

#include <kokkr/base/memory.hpp>
#include <kokkr/kkr/batch_size.hpp>
#include <kokkr/kkr/dyson.hpp>
#include <kokkr/kkr/stated_system.hpp>
#include <kokkr/kkr/zones.hpp>

namespace kokkr::detail {

StatedSystem state_system(const GreenProblem& problem, const Machine& machine) {
  require_room_for_all_sources(problem);
  const NeighbourSearch search(problem.structure);
  Reference reference(search, problem.screening, problem.lmax, zone_diameter(problem, search));
  std::vector<Zone> zones(problem.sources.size());
  machine.for_each(count(zones),
                   [&](int s) { zones[s] = zone_of(problem, search, problem.sources[s]); });
  const Batch batch = make_batch(problem.structure, reference, zones, 1);

  const int size = problem.block_size();
  HostBlocks a{batch.a, size, size, {}};
  require_memory(3.0 * sizeof(Scalar) * static_cast<double>(a.index(batch.a.blocks())),
                 free_host_bytes(), "all blocks of A");
  DysonValues values = Dyson(problem, search, reference, machine).values(batch, 0);
  a.values.resize(a.index(batch.a.blocks()));
  for (int block = 0; block < batch.a.blocks(); ++block) {
    std::copy_n(&values.a[a.index(batch.a_coupling[block])], size * size,
                &a.values[a.index(block)]);
  }
  return {{std::move(a),
           {batch.b, size, size, std::move(values.b)},
           {batch.x, size, size, {}},
           batch.a.rows() * size,
           batch.sources * size},
          std::move(values.c)};
}

}  // namespace kokkr::detail
