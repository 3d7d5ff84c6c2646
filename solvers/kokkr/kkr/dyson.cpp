#include <future>

#include <kokkr/kkr/dyson.hpp>
#include <kokkr/kkr/truncation.hpp>

namespace kokkr::detail {
namespace {

/// The distinct values that some things have, and for each thing the place of its own among them.
template <class Value>
struct Distinct {
  template <class Thing, class Get>
  Distinct(const std::vector<Thing>& things, const Get& get) {
    std::map<Value, int> places;
    for (const Thing& thing : things) {
      const auto [entry, is_new] = places.try_emplace(get(thing), size());
      if (is_new) examples.push_back(count(place));
      place.push_back(entry->second);
    }
  }

  int size() const { return count(examples); }

  std::vector<int> examples;  // for each value, the first thing that has it
  std::vector<int> place;
};

/// What rows take from a shape of cluster at an energy.
struct FromCluster : Screened {
  std::vector<Scalar> t;  // of the centre's barrier
  Hoppings hoppings;
};

/// As [shape][energy].
std::vector<FromCluster> screen(ReferenceSystem& reference, const std::vector<int>& shapes,
                                const std::vector<Scalar>& energies, const ForEach& for_each) {
  const BarrierTable table(reference.clusters(), shapes, energies, for_each);
  const std::vector<Screened> solved = reference.screen(table, for_each);
  std::vector<FromCluster> all(solved.size());
  for_each(count(all), [&](int k) {
    const Barrier& centre = reference.clusters().barriers(shapes[k / count(energies)])[0];
    all[k] = {solved[k], table.t(centre, k % count(energies)),
              Hoppings(reference.lmax(), *solved[k].green)};
  });
  return all;
}

/// Laid out as OwnValues reads them.
SharedValues own_values(const FromCluster& cluster, const std::vector<Channel>& channels,
                        Scalar energy, bool scaled) {
  std::vector<Scalar> dt(channels.size());
  for (int l = 0; l < count(dt); ++l) dt[l] = channels[l].t - cluster.t[l];
  std::vector<Scalar> scales(dt.size());
  std::vector<Scalar> values;
  Scalar single_site = 0;
  for (int l = 0; l < count(dt); ++l) {
    scales[l] = scaled ? orbital_scale(l, cluster.hoppings, dt, channels[l], energy) : 1;
    values.insert(values.end(), 2 * l + 1, std::sqrt(scales[l] * dt[l]));
    single_site += channels[l].integrals.trace(l, 0);
  }
  for (int l = 0; l < count(dt); ++l)
    values.push_back(scales[l] * wall_term(l, cluster.hoppings, dt[l], channels[l]));
  values.insert(values.end(), scales.begin(), scales.end());
  for (const Channel& channel : channels) values.push_back(channel.integrals.weight);
  values.push_back(single_site);
  values.emplace_back(cluster_error(cluster.leak, cluster.t, channels, energy));
  return std::make_shared<const std::vector<Scalar>>(std::move(values));
}

std::vector<Channel> scatter_at(const Potentials& potentials, int species, const Point& point,
                                int lmax) {
  static const Species nothing{"", {SquareWell{0}}, 2.5};
  const Species& atom = species == no_species ? nothing : potentials.species[species];
  return scatter(atom.potential(point.spin), atom.radius, point.value,
                 {lmax, potentials.relativistic});
}

/// G_ref of a stencil, after `finish(i, line)` has had each line.
template <class Finish>
void green_block(const Dyson& dyson, const Stencil& stencil, int member, Scalar* block,
                 const Finish& finish) {
  std::vector<DysonBlocks::Value> line;
  for (int i = 0; i < dyson.block_size; ++i) {
    line.assign(dyson.block_size, {});
    dyson.view().add_green(stencil, member, i, line.data());
    finish(i, line.data());
    for (const auto& [re, im] : line) *block++ = {re, im};
  }
}

void green_block(const Dyson& dyson, const Stencil& stencil, int member, Scalar* block) {
  green_block(dyson, stencil, member, block, [](int /*i*/, auto* /*line*/) {});
}

OwnValues own_at(const Dyson& dyson, const Coupling::End& end, int member) {
  return {dyson.rows[end.type][dyson.members[member].point], dyson.block_size};
}

OwnValues own_of_row(const Dyson& dyson, const Batch::Entry& entry) {
  const Batch& batch = dyson.batch;
  return own_at(dyson, batch.couplings[batch.stencils[entry.stencil].first].row, entry.member);
}

}  // namespace

std::vector<std::vector<Row>> build_rows(ReferenceSystem& reference, const std::vector<int>& wanted,
                                         const Potentials& potentials,
                                         const std::vector<Point>& points,
                                         const ForEach& for_each) {
  std::vector<SiteType> types(wanted.size());
  for (int k = 0; k < count(wanted); ++k) types[k] = reference.clusters().types()[wanted[k]];
  const Distinct<int> shapes(types, std::mem_fn(&SiteType::shape));
  const Distinct<int> species(types, std::mem_fn(&SiteType::species));
  const Distinct<int> energies(points, std::mem_fn(&Point::energy));
  const Distinct<std::pair<int, int>> cases(  // which all k-points share
      points, [](const Point& point) { return std::pair(point.spin, point.energy); });

  std::vector<int> shape_list;
  std::vector<Scalar> energy_list;
  for (const int type : shapes.examples) shape_list.push_back(types[type].shape);
  for (const int point : energies.examples) energy_list.push_back(points[point].value);

  // The spheres fill the time in which the host would wait for a device.
  std::vector<std::vector<Channel>> channels(std::size_t{1} * species.size() * cases.size());
  auto spheres =
      std::async(reference.has_device() ? std::launch::async : std::launch::deferred, [&] {
        for_each(count(channels), [&](int k) {
          channels[k] = scatter_at(potentials, types[species.examples[k / cases.size()]].species,
                                   points[cases.examples[k % cases.size()]], reference.lmax());
        });
      });
  const std::vector<FromCluster> clusters = screen(reference, shape_list, energy_list, for_each);
  spheres.get();

  std::vector<std::vector<Row>> rows(types.size(), std::vector<Row>(points.size()));
  for_each(count(types) * cases.size(), [&](int k) {
    const int type = k / cases.size();
    const int point = cases.examples[k % cases.size()];
    const FromCluster& cluster =
        clusters[shapes.place[type] * energies.size() + energies.place[point]];
    rows[type][point] = {
        cluster.green,
        own_values(cluster, channels[species.place[type] * cases.size() + k % cases.size()],
                   points[point].value, !promises_residual(reference.options()))};
  });
  for (std::vector<Row>& of_type : rows) {
    for (int point = 0; point < count(points); ++point)
      of_type[point] = of_type[cases.examples[cases.place[point]]];
  }
  return rows;
}

Dyson::Dyson(const Batch& planned, int size, std::vector<Member> all_members,
             std::vector<std::vector<Row>> all_rows)
    : batch(planned), block_size(size), members(std::move(all_members)), rows(std::move(all_rows)) {
  for (const std::vector<Row>& of_type : rows) {
    for (const Row& row : of_type)
      lists.push_back({ScalarList::of(row.green->data()), ScalarList::of(row.own->data())});
  }
}

void Dyson::a_block(int stored, Scalar* block) const {
  const Stencil& stencil = batch.stencils[stored % count(batch.stencils)];
  const int member = stored / count(batch.stencils);
  green_block(*this, stencil, member, block,
              [&](int i, auto* line) { view().turn_into_a(stencil, member, i, line); });
}

void Dyson::b_block(int index, Scalar* block) const {
  const Stencil& stencil = batch.stencils[batch.b_entries[index].stencil];
  const int member = batch.b_entries[index].member;
  green_block(*this, stencil, member, block,
              [&](int i, auto* line) { view().turn_into_b(stencil, member, i, line); });
}

void Dyson::wall_block(int index, Scalar* diagonal) const {
  for (int i = 0; i < block_size; ++i) {
    const auto [re, im] = view().wall(batch.walls[index], i);
    diagonal[i] = {re, im};
  }
}

OwnValues Dyson::of_source(int column) const { return own_of_row(*this, batch.c_entries[column]); }

std::vector<double> Dyson::cluster_errors() const {
  std::vector<double> errors(batch.columns.size());
  std::vector<int> neighbours(batch.columns.size());
  for (int block = 0; block < batch.b.blocks(); ++block) {
    errors[batch.b.column()[block]] += own_of_row(*this, batch.b_entries[block]).cluster_error();
    ++neighbours[batch.b.column()[block]];
  }
  for (int column = 0; column < count(errors); ++column)
    errors[column] =
        std::max(errors[column] / neighbours[column], of_source(column).cluster_error());
  return errors;
}

std::vector<Scalar> Dyson::constants() const {
  const int elements = block_size * block_size;
  std::vector<Scalar> values(batch.c_entries.size() * elements);
  for (std::size_t column = 0; column < batch.c_entries.size(); ++column) {
    const Batch::Entry& entry = batch.c_entries[column];
    green_block(*this, batch.stencils[entry.stencil], entry.member, &values[column * elements]);
  }
  return values;
}

std::vector<int> Dyson::needed_blocks() const {
  std::vector<int> blocks;
  for (const Batch::OffDiagonalTerm& term : batch.terms) {
    if (term.x_block >= 0) blocks.push_back(term.x_block);
  }
  std::sort(blocks.begin(), blocks.end());
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  return blocks;
}

std::vector<Scalar> Dyson::off_diagonal(const std::vector<Scalar>& needed, int neighbours) const {
  const std::size_t size = block_size;
  const std::size_t elements = size * size;
  const std::vector<int> order = needed_blocks();
  std::vector<Scalar> blocks(batch.columns.size() * neighbours * elements);
  std::vector<Scalar> green(elements);
  for (const Batch::OffDiagonalTerm& term : batch.terms) {
    const int member = batch.columns[term.column].member;
    green_block(*this, term.stencil, member, green.data());
    const Scalar* right = own_at(*this, batch.couplings[term.stencil.first].column, member).roots();
    Scalar* block = &blocks[(term.column * neighbours + term.neighbour) * elements];
    if (term.x_block < 0) {
      std::transform(green.begin(), green.end(), block, block, std::plus<>());
      continue;
    }
    const Scalar* x =
        &needed[(std::lower_bound(order.begin(), order.end(), term.x_block) - order.begin()) *
                elements];
    for (std::size_t k = 0; k < elements; ++k) {
      const Scalar factor = green[k] * right[k % size];
      for (std::size_t j = 0; j < size; ++j)
        block[k / size * size + j] += factor * x[k % size * size + j];
    }
  }
  return blocks;
}

}  // namespace kokkr::detail
