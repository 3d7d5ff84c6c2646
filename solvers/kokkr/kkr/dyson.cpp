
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

/// Sets `green`, which both spins share.
void add_reference(ReferenceSystem& reference, const std::vector<SiteType>& types,
                   const std::vector<Point>& points, const ForEach& for_each,
                   std::vector<std::vector<Row>>& rows) {
  const Distinct<int> shapes(types, std::mem_fn(&SiteType::shape));
  const Distinct<int> energies(points, std::mem_fn(&Point::energy));
  std::vector<int> shape_list;
  std::vector<Scalar> energy_list;
  for (const int type : shapes.examples) shape_list.push_back(types[type].shape);
  for (const int point : energies.examples) energy_list.push_back(points[point].value);

  const std::vector<SharedValues> blocks = reference.green(shape_list, energy_list, for_each);
  for (int type = 0; type < count(types); ++type) {
    for (int point = 0; point < count(points); ++point)
      rows[type][point].green =
          blocks[shapes.place[type] * energies.size() + energies.place[point]];
  }
}

/// Laid out as OwnValues reads them.
SharedValues own_values(const ReferenceSystem& reference, int shape,
                        const std::vector<Scalar>& green, const std::vector<Channel>& channels,
                        Scalar energy) {
  const std::vector<Scalar> barrier = reference.t(shape, energy);
  std::vector<Scalar> dt;
  std::vector<Scalar> values;
  Scalar single_site = 0;
  for (int l = 0; l < count(channels); ++l) {
    values.insert(values.end(), 2 * l + 1, std::sqrt(dt.emplace_back(channels[l].t - barrier[l])));
    single_site += channels[l].integrals.trace(l, 0);
  }
  for (const Scalar term : wall_terms(green, dt, channels)) values.push_back(term);
  for (const Channel& channel : channels) values.push_back(channel.integrals.weight);
  values.push_back(single_site);
  values.emplace_back(cluster_error(reference, shape, green, energy));
  return std::make_shared<const std::vector<Scalar>>(std::move(values));
}

/// Sets `own`, which all k-points share.
void add_scattering(const ReferenceSystem& reference, const std::vector<SiteType>& types,
                    const Potentials& potentials, const std::vector<Point>& points,
                    const ForEach& for_each, std::vector<std::vector<Row>>& rows) {
  const Distinct<int> species(types, std::mem_fn(&SiteType::species));
  const Distinct<std::pair<int, int>> cases(
      points, [](const Point& point) { return std::pair(point.spin, point.energy); });

  std::vector<std::vector<Channel>> channels(std::size_t{1} * species.size() * cases.size());
  for_each(count(channels), [&](int k) {
    static const Species nothing{"", {SquareWell{0}}, 2.5};
    const int index = types[species.examples[k / cases.size()]].species;
    const Species& atom = index == no_species ? nothing : potentials.species[index];
    const Point& point = points[cases.examples[k % cases.size()]];
    channels[k] = scatter(atom.potential(point.spin), atom.radius, point.value,
                          {reference.lmax(), potentials.relativistic});
  });

  for_each(count(types) * cases.size(), [&](int k) {
    const int type = k / cases.size();
    const int point = cases.examples[k % cases.size()];
    Row& row = rows[type][point];
    row.own = own_values(reference, types[type].shape, *row.green,
                         channels[species.place[type] * cases.size() + k % cases.size()],
                         points[point].value);
  });
  for (std::vector<Row>& of_type : rows) {
    for (int point = 0; point < count(points); ++point)
      of_type[point].own = of_type[cases.examples[cases.place[point]]].own;
  }
}

/// A stencil in one member.
class StencilValues {
 public:
  StencilValues(const Dyson& dyson, const Stencil& stencil, int member)
      : dyson_(dyson), stencil_(stencil), member_(dyson.members[member]) {}

  /// Each coupling gives the mean of the block from the column's cluster and the transposed one
  /// from the row's.
  void green(Scalar* block) const {
    const int size = dyson_.block_size;
    std::fill_n(block, size * size, 0);
    for (int k = stencil_.first; k < stencil_.end; ++k) {
      const Coupling& coupling = dyson_.batch.couplings[k];
      const Translation& t = coupling.translation;
      const double turns = dot(member_.k_point.k, {1.0 * t[0], 1.0 * t[1], 1.0 * t[2]}) +
                           stencil_.quarter_turns / 4.0;
      const double half = std::cos(2 * pi * turns) / 2;
      add(coupling.column, half, size, 1, block);
      add(coupling.row, half, 1, size, block);
    }
  }

  OwnValues of_row() const {
    return {row(dyson_.batch.couplings[stencil_.first].row), dyson_.block_size};
  }
  const Scalar* left() const { return of_row().roots(); }
  const Scalar* right() const {
    return OwnValues(row(dyson_.batch.couplings[stencil_.first].column), dyson_.block_size).roots();
  }

 private:
  const Row& row(const Coupling::End& end) const { return dyson_.rows[end.type][member_.point]; }

  void add(const Coupling::End& end, double factor, int row_stride, int column_stride,
           Scalar* block) const {
    if (end.partner < 0) return;
    const int size = dyson_.block_size;
    const Scalar* values = &(*row(end).green)[static_cast<std::size_t>(end.partner) * size * size];
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j)
        block[i * size + j] += factor * values[i * row_stride + j * column_stride];
    }
  }

  const Dyson& dyson_;
  const Stencil& stencil_;
  const Dyson::Member& member_;
};

}  // namespace

std::vector<std::vector<Row>> build_rows(ReferenceSystem& reference, const std::vector<int>& wanted,
                                         const Potentials& potentials,
                                         const std::vector<Point>& points,
                                         const ForEach& for_each) {
  std::vector<SiteType> types(wanted.size());
  for (int k = 0; k < count(wanted); ++k) types[k] = reference.clusters().types()[wanted[k]];
  std::vector<std::vector<Row>> rows(types.size(), std::vector<Row>(points.size()));
  add_reference(reference, types, points, for_each, rows);
  add_scattering(reference, types, potentials, points, for_each, rows);
  return rows;
}

void Dyson::a_block(int stored, Scalar* block) const {
  const Stencil& stencil = batch.stencils[stored % count(batch.stencils)];
  const StencilValues values(*this, stencil, stored / count(batch.stencils));
  values.green(block);
  const Scalar* left = values.left();
  const Scalar* right = values.right();
  for (int i = 0; i < block_size; ++i) {
    for (int j = 0; j < block_size; ++j) block[i * block_size + j] *= -left[i] * right[j];
    if (stencil.diagonal) block[i * block_size + i] += 1;
  }
}

void Dyson::b_block(int index, Scalar* block) const {
  const Batch::Entry& entry = batch.b_entries[index];
  const StencilValues values(*this, batch.stencils[entry.stencil], entry.member);
  values.green(block);
  const Scalar* left = values.left();
  for (int k = 0; k < block_size * block_size; ++k) block[k] *= left[k / block_size];
}

void Dyson::wall_block(int index, Scalar* diagonal) const {
  const auto [part, type, member] = batch.depths[index];
  const OwnValues own(rows[type][members[member].point], block_size);
  const double strength = wall_profile(part);
  for (int l = 0; l * l < block_size; ++l)
    diagonal = std::fill_n(diagonal, 2 * l + 1, strength * own.wall(l));
}

OwnValues Dyson::of_source(int column) const {
  const Batch::Entry& entry = batch.c_entries[column];
  return StencilValues(*this, batch.stencils[entry.stencil], entry.member).of_row();
}

std::vector<double> Dyson::cluster_errors() const {
  std::vector<double> errors(batch.columns.size());
  std::vector<int> neighbours(batch.columns.size());
  for (int block = 0; block < batch.b.blocks(); ++block) {
    const Batch::Entry& entry = batch.b_entries[block];
    errors[batch.b.column()[block]] +=
        StencilValues(*this, batch.stencils[entry.stencil], entry.member).of_row().cluster_error();
    ++neighbours[batch.b.column()[block]];
  }
  for (int column = 0; column < count(errors); ++column)
    errors[column] =
        std::max(errors[column] / neighbours[column], of_source(column).cluster_error());
  return errors;
}

std::vector<Scalar> Dyson::constants() const {
  const int elements = block_size * block_size;
  std::vector<Scalar> blocks(batch.c_entries.size() * elements);
  for (std::size_t column = 0; column < batch.c_entries.size(); ++column) {
    const Batch::Entry& entry = batch.c_entries[column];
    StencilValues(*this, batch.stencils[entry.stencil], entry.member)
        .green(&blocks[column * elements]);
  }
  return blocks;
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
    const StencilValues values(*this, term.stencil, batch.columns[term.column].member);
    values.green(green.data());
    Scalar* block = &blocks[(term.column * neighbours + term.neighbour) * elements];
    if (term.x_block < 0) {
      std::transform(green.begin(), green.end(), block, block, std::plus<>());
      continue;
    }
    const Scalar* x =
        &needed[(std::lower_bound(order.begin(), order.end(), term.x_block) - order.begin()) *
                elements];
    for (std::size_t k = 0; k < elements; ++k) {
      const Scalar factor = green[k] * values.right()[k % size];
      for (std::size_t j = 0; j < size; ++j)
        block[k / size * size + j] += factor * x[k % size * size + j];
    }
  }
  return blocks;
}

}  // namespace kokkr::detail
