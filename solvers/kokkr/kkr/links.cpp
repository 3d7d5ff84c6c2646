#include <algorithm>

#include <kokkr/kkr/batch.hpp>

namespace kokkr::detail {
namespace {

/// A pair that is in both of its clusters was listed twice, with one partner each time.
void merge_halves(std::vector<Links::Link>& links) {
  const auto pair = [](const Links::Link& link) {
    return std::tie(link.column, link.coupling.translation);
  };
  std::sort(links.begin(), links.end(),
            [&](const auto& a, const auto& b) { return pair(a) < pair(b); });
  std::size_t kept = 0;
  for (const Links::Link& link : links) {
    if (kept == 0 || pair(link) != pair(links[kept - 1])) links[kept++] = link;
    Coupling& whole = links[kept - 1].coupling;
    whole.row.partner = std::max(whole.row.partner, link.coupling.row.partner);
    whole.column.partner = std::max(whole.column.partner, link.coupling.column.partner);
  }
  links.resize(kept);
}

}  // namespace

std::size_t Links::HashImage::operator()(const Image& image) const {
  std::size_t hash = image.site;
  for (const int cells : image.translation) hash = hash * 1000003 + cells;
  return hash;
}

Links::Links(const Geometry& geometry, const Clusters& clusters, const std::vector<Zone>& zones,
             const ForEach& for_each)
    : periodic_(geometry.options.sums_k_points()) {
  const std::vector<Image> images = number_atoms(geometry.structure, zones);
  std::unordered_map<int, int> type_numbers;
  for (const Image& image : images) {
    const auto [entry, is_new] =
        type_numbers.try_emplace(clusters.of(image.site).type, count(types_));
    if (is_new) types_.push_back(entry->first);
    type_of_.push_back(entry->second);
  }

  atoms_of_type_.resize(types_.size());
  links_.resize(images.size());
  for (int atom = 0; atom < atoms(); ++atom) {
    ++atoms_of_type_[type_of_[atom]];
    links_[atom].reserve(
        std::min(5 * clusters.cluster_sites(types_[type_of_[atom]]) / 2, 2 * atoms()));
  }
  for (int centre = 0; centre < atoms(); ++centre) {
    const std::vector<Image>& cluster = clusters.of(images[centre].site).images;
    for (int place = 0; place < count(cluster); ++place) {
      const auto [other, away] = find(cluster[place].shifted(images[centre].translation));
      if (other < 0) continue;
      const Coupling::End near{type_of_[centre], place};
      const Coupling::End far{type_of_[other], -1};
      links_[other].push_back({centre, {far, near, away}});
      links_[centre].push_back({other, {near, far, opposite(away)}});
    }
  }
  for_each(atoms(), [&](int atom) { merge_halves(links_[atom]); });
}

std::vector<Image> Links::number_atoms(const Structure& structure, const std::vector<Zone>& zones) {
  std::vector<Image> found;
  for (const Zone& zone : zones) {
    std::vector<int>& members = zones_.emplace_back();
    members.reserve(zone.atoms.size());
    for (const Image& image : zone.atoms) {
      const auto [entry, is_new] = numbers_.try_emplace(image, count(found));
      if (is_new) found.push_back(image);
      members.push_back(entry->second);
    }
  }
  std::vector<Image> ordered;
  std::vector<int> place(found.size());
  for (const int index : curve_order(structure, found)) {
    place[index] = count(ordered);
    ordered.push_back(found[index]);
  }
  for (auto& entry : numbers_) entry.second = place[entry.second];
  for (std::vector<int>& members : zones_) {
    for (int& atom : members) atom = place[atom];
  }
  return ordered;
}

std::pair<int, Translation> Links::find(const Image& image) const {
  if (periodic_) return {numbers_.at({image.site, {}}), image.translation};
  const auto entry = numbers_.find(image);
  return {entry != numbers_.end() ? entry->second : -1, {}};
}

}  // namespace kokkr::detail
