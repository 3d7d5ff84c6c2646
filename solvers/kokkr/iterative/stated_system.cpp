
#include <kokkr/iterative/batch_size.hpp>
#include <kokkr/iterative/stated_system.hpp>
#include <kokkr/kkr/dyson.hpp>
#include <kokkr/kkr/truncation.hpp>

namespace kokkr::detail {

StatedSystem state_system(const Geometry& geometry, const Potentials& potentials, int spin,
                          Scalar energy, const ForEach& for_each) {
  require_room_for_all_sources(geometry.structure, geometry.options);
  std::vector<Zone> zones(geometry.sources());
  for_each(count(zones), [&](int s) { zones[s] = zone_of(geometry, s); });
  std::vector<Batch::Column> columns;
  std::vector<int> sites;
  double widest = 0;
  for (const Zone& zone : zones) {
    columns.push_back({0, count(columns)});
    widest = std::max(widest, zone.radius);
    for (const Image& atom : zone.atoms) sites.push_back(atom.site);
  }
  Clusters clusters(geometry, widest);
  clusters.add(sites, for_each);

  const int size = geometry.options.block_size();
  const Batch batch = make_batch(geometry, clusters, zones, 1, columns, for_each);
  HostBlocks a{batch.a, size, size, {}};
  HostBlocks b{batch.b, size, size, {}};
  require_host_memory(3.0 * sizeof(Scalar) * static_cast<double>(a.index(batch.a.blocks())),
                      "all blocks of A");
  ReferenceSystem reference(clusters, geometry.options, 0);
  const Dyson dyson{
      batch,
      size,
      {{0, {}, wave_number(energy).imag()}},
      build_rows(reference, batch.types, potentials, {{spin, 0, energy, 0, 1, 0}}, for_each)};
  a.values.resize(a.index(batch.a.blocks()));
  b.values.resize(b.index(batch.b.blocks()));
  for_each(batch.a.blocks(),
           [&](int k) { dyson.a_block(batch.a_stencil[k], &a.values[a.index(k)]); });
  for_each(batch.b.blocks(), [&](int k) { dyson.b_block(k, &b.values[b.index(k)]); });
  const bool has_wall = absorbs(geometry.options) && !batch.walls.empty();
  for (int row = 0; has_wall && geometry.sources() == 1 && row < batch.a.rows(); ++row) {
    std::vector<Scalar> wall(size);
    dyson.wall_block(row, wall.data());
    const auto columns_of_a = batch.a.column().begin();
    const auto diagonal = static_cast<int>(
        std::find(columns_of_a + batch.a.row_start()[row], batch.a.column().end(), row) -
        columns_of_a);
    for (int i = 0; i < size; ++i) a.values[a.index(diagonal, i, i)] += wall[i];
  }
  return {{std::move(a),
           std::move(b),
           {batch.x, size, size, {}},
           batch.a.rows() * size,
           count(zones) * size},
          dyson.constants(),
          has_wall && geometry.sources() > 1};
}

}  // namespace kokkr::detail
