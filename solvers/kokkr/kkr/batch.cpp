#include <numeric>

#include <kokkr/base/require.hpp>
#include <kokkr/kkr/batch.hpp>
#include <kokkr/kkr/points.hpp>

namespace kokkr::detail {
namespace {

/// From the ascending columns of each row.
BlockPattern pattern_of(const std::vector<std::vector<int>>& rows, int columns) {
  std::vector<int> row_start{0};
  std::vector<int> column;
  for (const std::vector<int>& row : rows) {
    column.insert(column.end(), row.begin(), row.end());
    row_start.push_back(count(column));
  }
  return {count(rows), columns, std::move(row_start), std::move(column)};
}

/// Or -1.
int block_at(const BlockPattern& pattern, int row, int column) {
  const auto begin = pattern.column().begin();
  const auto end = begin + pattern.row_start()[row + 1];
  const auto found = std::lower_bound(begin + pattern.row_start()[row], end, column);
  return found != end && *found == column ? static_cast<int>(found - begin) : -1;
}

/// Both the hash and the equality of stencils.
struct SameStencil {
  const std::vector<Coupling>* couplings;

  std::size_t operator()(const Stencil& stencil) const {
    std::size_t hash = stencil.quarter_turns;
    for (int k = stencil.first; k < stencil.end; ++k) {
      const auto& [row, column, cells] = (*couplings)[k];
      for (const int part : {row.type, row.partner, column.type, cells[0], cells[1], cells[2]})
        hash = hash * 1000003 + part;
    }
    return hash;
  }
  bool operator()(const Stencil& a, const Stencil& b) const {
    const auto all = couplings->begin();
    return a.quarter_turns == b.quarter_turns && a.diagonal == b.diagonal &&
           std::equal(all + a.first, all + a.end, all + b.first, all + b.end,
                      [](const Coupling& x, const Coupling& y) { return x.key() == y.key(); });
  }
};

class Planner {
 public:
  Planner(const Geometry& geometry, const Clusters& clusters, const std::vector<Zone>& zones,
          const ForEach& for_each)
      : zones_(zones),
        links_(geometry, clusters, zones, for_each),
        parities_(parities(geometry.options)) {}

  Batch plan(int members, std::vector<Batch::Column> columns) {
    const BlockPattern x = plan_x(columns);
    Batch batch{members, std::move(columns), x, x, x, links_.types(), {}, {}, {}, {}, {}, {}, {}};
    plan_a(batch);
    plan_b(batch);
    plan_walls(batch);
    for (int column = 0; column < count(batch.columns); ++column) plan_off_diagonal(batch, column);
    return batch;
  }

 private:
  int rows() const { return links_.atoms() * parities_; }
  int source_row(const Batch::Column& column) const {
    return links_.find(zones_[column.zone].source).first * parities_;
  }

  BlockPattern plan_x(const std::vector<Batch::Column>& columns) const {
    const auto for_each_block = [&](const auto& visit) {
      for (int column = 0; column < count(columns); ++column) {
        for (const int atom : links_.in_zone(columns[column].zone)) {
          for (int parity = 0; parity < parities_; ++parity)
            visit(atom * parities_ + parity, column);
        }
      }
    };
    std::vector<int> start(rows() + 1);
    for_each_block([&](int row, int /*column*/) { ++start[row + 1]; });
    std::partial_sum(start.begin(), start.end(), start.begin());
    std::vector<int> next = start;
    std::vector<int> sources(start.back());
    for_each_block([&](int row, int column) { sources[next[row]++] = column; });
    return {rows(), count(columns), std::move(start), std::move(sources)};
  }

  void plan_a(Batch& batch) const {
    const SameStencil same{&batch.couplings};
    std::unordered_map<Stencil, int, SameStencil, SameStencil> numbers(0, same, same);
    const auto number = [&](const Stencil& stencil, bool may_repeat) {
      const int next = count(batch.stencils);
      const int found = may_repeat ? numbers.try_emplace(stencil, next).first->second : next;
      if (found == next) batch.stencils.push_back(stencil);
      return found;
    };
    std::vector<std::vector<int>> in_row(rows());
    for (int row = 0; row < rows(); ++row) {
      const std::vector<Links::Link>& links = links_.of_row(row / parities_);
      for (auto link = links.begin(); link != links.end();) {
        const int atom = link->column;
        const int first = count(batch.couplings);
        for (; link != links.end() && link->column == atom; ++link)
          batch.couplings.push_back(link->coupling);
        for (int parity = 0; parity < parities_; ++parity) {
          const int column = in_row[row].emplace_back(atom * parities_ + parity);
          batch.a_stencil.push_back(
              number({first, count(batch.couplings), parity - row % parities_, column == row},
                     parities_ > 1 || links_.has_twin(row)));
        }
        batch.couplings.resize(batch.stencils.back().end);
      }
    }
    batch.a = pattern_of(in_row, rows());
  }

  // A's pattern is symmetric, so a source's row lists the rows of its column.
  void plan_b(Batch& batch) const {
    const auto entry = [&](int row, const Batch::Column& column) {
      return Batch::Entry{column.member,
                          batch.a_stencil[block_at(batch.a, row, source_row(column))]};
    };
    std::vector<std::vector<int>> in_row(rows());
    for (int column = 0; column < count(batch.columns); ++column) {
      const int source = source_row(batch.columns[column]);
      batch.c_entries.push_back(entry(source, batch.columns[column]));
      for (int k = batch.a.row_start()[source]; k < batch.a.row_start()[source + 1]; ++k) {
        const int row = batch.a.column()[k];
        if (block_at(batch.x, row, column) >= 0) in_row[row].push_back(column);
      }
    }
    batch.b = pattern_of(in_row, count(batch.columns));
    for (int row = 0; row < rows(); ++row) {
      for (const int column : in_row[row])
        batch.b_entries.push_back(entry(row, batch.columns[column]));
    }
  }

  void plan_walls(Batch& batch) const {
    const auto is_whole = [](const Zone& zone) { return zone.distances.empty(); };
    if (std::all_of(zones_.begin(), zones_.end(), is_whole)) return;
    batch.walls.resize(batch.x.blocks());
    std::vector<int> next = batch.x.row_start();  // each row's columns ascend
    for (const Batch::Column& column : batch.columns) {
      const Zone& zone = zones_[column.zone];
      const std::vector<int>& atoms = links_.in_zone(column.zone);
      for (int k = 0; k < count(atoms); ++k) {
        const double part = is_whole(zone) || k == 0 ? 0 : zone.distances[k] / zone.radius;
        batch.walls[next[atoms[k]]++] = {part, zone.radius, links_.type_of(atoms[k]),
                                         column.member};
      }
    }
  }

  void plan_off_diagonal(Batch& batch, int column) const {
    const std::vector<Image>& neighbours = zones_[batch.columns[column].zone].neighbours;
    const int source = source_row(batch.columns[column]);
    for (int neighbour = 0; neighbour < count(neighbours); ++neighbour) {
      const auto [atom, away] = links_.find(neighbours[neighbour]);
      require(atom >= 0, "output.off_diagonal_sites reaches beyond the zone");
      for (Links::Link link : links_.of_row(atom)) {
        link.coupling.translation = sum(link.coupling.translation, opposite(away));
        const int at = count(batch.couplings);
        batch.couplings.push_back(link.coupling);
        if (link.column * parities_ == source)
          batch.terms.push_back({column, neighbour, {at, at + 1}, -1});
        for (int parity = 0; parity < parities_; ++parity) {
          const int block = block_at(batch.x, link.column * parities_ + parity, column);
          if (block >= 0) batch.terms.push_back({column, neighbour, {at, at + 1, parity}, block});
        }
      }
    }
  }

  const std::vector<Zone>& zones_;
  Links links_;
  int parities_;
};

}  // namespace

Batch make_batch(const Geometry& geometry, const Clusters& clusters, const std::vector<Zone>& zones,
                 int members, std::vector<Batch::Column> columns, const ForEach& for_each) {
  return Planner(geometry, clusters, zones, for_each).plan(members, std::move(columns));
}

}  // namespace kokkr::detail
