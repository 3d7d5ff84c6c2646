#include <algorithm>
#include <map>
#include <unordered_map>

#include <kokkr/kkr/batch.hpp>

namespace kokkr::detail {
namespace {

struct HashImage {
  std::size_t operator()(const Image& image) const {
    std::size_t hash = image.site;
    for (const int cells : image.translation) hash = hash * 1000003 + cells;
    return hash;
  }
};

struct Row {
  Image image;
  std::vector<int> sources;  // whose zones hold it, ascending
};

/// The union of the zones.
struct Rows {
  Rows(const Structure& structure, const std::vector<std::vector<Neighbour>>& zones) {
    std::vector<Image> images;
    std::vector<std::vector<int>> sources;
    for (int source = 0; source < count(zones); ++source) {
      for (const Neighbour& atom : zones[source]) {
        const auto [entry, is_new] = index.try_emplace(atom.image, count(images));
        if (is_new) {
          images.push_back(atom.image);
          sources.emplace_back();
        }
        sources[entry->second].push_back(source);
      }
    }
    for (const int old : curve_order(structure, images)) {
      index[images[old]] = count(rows);
      rows.push_back({images[old], std::move(sources[old])});
    }
  }

  std::vector<Row> rows;
  std::unordered_map<Image, int, HashImage> index;
};

/// For each row, its couplings by column. Two atoms are coupled if either is in the other's
/// cluster.
std::vector<std::map<int, Coupling>> couple(const Structure& structure, Reference& reference,
                                            const Rows& atoms) {
  const auto end_of = [&](int row) {
    const int site = atoms.rows[row].image.site;
    return Coupling::End{structure.species[site], reference.barrier_radius(site),
                         reference.cluster(site).kind};
  };
  std::vector<std::map<int, Coupling>> couplings(atoms.rows.size());
  const auto coupling = [&](int row, int column) -> Coupling& {
    return couplings[row].try_emplace(column, Coupling{end_of(row), end_of(column)}).first->second;
  };
  for (int centre = 0; centre < count(atoms.rows); ++centre) {
    const Image& image = atoms.rows[centre].image;
    const std::vector<Image>& cluster = reference.cluster(image.site).images;
    for (int place = 0; place < count(cluster); ++place) {
      const auto other = atoms.index.find(cluster[place].shifted(image.translation));
      if (other == atoms.index.end()) continue;
      coupling(centre, other->second).row.partner = place;
      coupling(other->second, centre).column.partner = place;
    }
  }
  return couplings;
}

struct PatternBuilder {
  void end_row() { row_start.push_back(count(column)); }
  BlockPattern finish(int columns) {
    const int rows = count(row_start) - 1;
    return {rows, columns, std::move(row_start), std::move(column)};
  }

  std::vector<int> row_start{0}, column;
};

}  // namespace

Batch make_batch(const Structure& structure, Reference& reference,
                 const std::vector<std::vector<Neighbour>>& zones, int members) {
  const Rows atoms(structure, zones);
  const std::vector<std::map<int, Coupling>> coupled = couple(structure, reference, atoms);
  const int sources = count(zones);

  std::vector<Coupling> couplings;
  std::map<Coupling, int> numbers;
  const auto number = [&](const Coupling& coupling) {
    const auto [entry, is_new] = numbers.try_emplace(coupling, count(couplings));
    if (is_new) couplings.push_back(coupling);
    return entry->second;
  };
  std::vector<int> source_row;
  std::vector<int> source_coupling;
  for (const std::vector<Neighbour>& zone : zones) {
    source_row.push_back(atoms.index.at(zone.front().image));
    source_coupling.push_back(number(coupled[source_row.back()].at(source_row.back())));
  }

  PatternBuilder a;
  PatternBuilder x;
  PatternBuilder b;
  std::vector<int> a_coupling;
  std::vector<Batch::Entry> b_entries;
  for (int row = 0; row < count(atoms.rows); ++row) {
    for (const auto& [column, coupling] : coupled[row]) {
      a.column.push_back(column);
      a_coupling.push_back(number(coupling));
    }
    for (int member = 0; member < members; ++member) {
      for (const int source : atoms.rows[row].sources) {
        x.column.push_back(member * sources + source);
        const auto to_source = coupled[row].find(source_row[source]);
        if (to_source == coupled[row].end()) continue;
        b.column.push_back(member * sources + source);
        b_entries.push_back({member, number(to_source->second)});
      }
    }
    for (PatternBuilder* pattern : {&a, &x, &b}) pattern->end_row();
  }
  return {sources,
          members,
          a.finish(count(atoms.rows)),
          x.finish(members * sources),
          b.finish(members * sources),
          std::move(couplings),
          std::move(a_coupling),
          std::move(b_entries),
          std::move(source_coupling)};
}

}  // namespace kokkr::detail
