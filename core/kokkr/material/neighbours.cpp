#include <algorithm>
#include <numeric>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::detail {
namespace {

int floor_to_int(double value) { return static_cast<int>(std::floor(value)); }

using Iterator = std::vector<Neighbour>::iterator;

/// Where the shell ends that `member` is in.
Iterator shell_end(std::vector<Neighbour>& all, Iterator member) {
  for (auto next = member + 1; next != all.end(); ++next) {
    const double inner = (next - 1)->distance;
    const double mean_gap = inner / (3.0 * static_cast<double>(next - all.begin()));
    if (next->distance - inner > std::clamp(mean_gap / 10, search_margin, shell_width)) return next;
  }
  return all.end();
}

/// They are first dealt into layers of equal volume, each of which gets few.
void sort_by_distance(std::vector<Neighbour>& neighbours) {
  double radius = search_margin;
  for (const Neighbour& one : neighbours) radius = std::max(radius, one.distance);
  const auto layer = [layers = count(neighbours), radius](const Neighbour& one) {
    const double part = one.distance / radius;
    return static_cast<int>(layers * part * part * part);
  };
  std::vector<int> start(neighbours.size() + 2);
  for (const Neighbour& one : neighbours) ++start[layer(one)];
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<Neighbour> sorted(neighbours.size());
  for (const Neighbour& one : neighbours) sorted[--start[layer(one)]] = one;
  for (int k = 0; k + 1 < count(start); ++k) {
    if (start[k + 1] - start[k] < 2) continue;
    std::sort(sorted.begin() + start[k], sorted.begin() + start[k + 1],
              [](const Neighbour& a, const Neighbour& b) { return a.distance < b.distance; });
  }
  neighbours = std::move(sorted);
}

/// Returns where each shell ends.
std::vector<int> sort_into_shells(std::vector<Neighbour>& neighbours) {
  sort_by_distance(neighbours);
  // No two atoms of a crystal are level in this direction, so rounding cannot swap them.
  constexpr Vector3 skew{1, 0.0314159265, 0.000271828};
  std::vector<int> ends;
  for (auto first = neighbours.begin(); first != neighbours.end();) {
    const auto end = shell_end(neighbours, first);
    if (end - first > 1)
      std::sort(first, end, [&](const Neighbour& a, const Neighbour& b) {
        return dot(a.displacement, skew) < dot(b.displacement, skew);
      });
    ends.push_back(static_cast<int>(end - neighbours.begin()));
    first = end;
  }
  return ends;
}

}  // namespace

NeighbourSearch::NeighbourSearch(const Structure& structure)
    : structure_(structure), width_(std::cbrt(structure.volume_per_site())) {
  // Where much of the cell is vacuum, the atoms are denser than its volume tells.
  for (int halvings = 0; 4 * fill_bins() < structure.sites() && halvings < 2; ++halvings)
    width_ /= 2;
}

int NeighbourSearch::fill_bins() {
  for (int axis = 0; axis < 3; ++axis) {
    const Vector3 reciprocal = structure_.reciprocal(axis);
    bins_[axis] = std::max(1, floor_to_int(1 / (length(reciprocal) * width_)));
    to_bins_[axis] = bins_[axis] * reciprocal;
    if (structure_.periodic[axis]) continue;
    lowest_[axis] = HUGE_VAL;
    for (const Vector3& position : structure_.positions)
      lowest_[axis] = std::min(lowest_[axis], dot(to_bins_[axis], position) - 1e-6);
  }
  bin_start_.assign(bins_[0] * bins_[1] * bins_[2] + 1, 0);
  int filled = 0;
  for (const Vector3& position : structure_.positions)
    filled += bin_start_[index_in_cell(bin_of(position))]++ == 0 ? 1 : 0;
  std::partial_sum(bin_start_.begin(), bin_start_.end(), bin_start_.begin());
  binned_.resize(structure_.positions.size());
  for (int site = 0; site < structure_.sites(); ++site) {
    const Bin bin = bin_of(structure_.positions[site]);
    const Image image{site, opposite(cell_of(bin))};
    binned_[--bin_start_[index_in_cell(bin)]] = {image, structure_.position(image)};
  }
  return filled;
}

double NeighbourSearch::coordinate(int axis, const Vector3& position) const {
  return dot(to_bins_[axis], position) - lowest_[axis];
}

NeighbourSearch::Bin NeighbourSearch::bin_of(const Vector3& position) const {
  Bin bin{};
  for (int axis = 0; axis < 3; ++axis) bin[axis] = floor_to_int(coordinate(axis, position));
  return bin;
}

Translation NeighbourSearch::cell_of(const Bin& bin) const {
  Translation cell{};
  for (int axis = 0; axis < 3; ++axis) cell[axis] = floor_to_int((bin[axis] + 0.5) / bins_[axis]);
  return cell;
}

int NeighbourSearch::index_in_cell(const Bin& bin) const {
  const Translation cell = cell_of(bin);
  int index = 0;
  for (int axis = 0; axis < 3; ++axis) {
    index = index * bins_[axis] + bin[axis] - cell[axis] * bins_[axis];
  }
  return index;
}

std::vector<Neighbour> NeighbourSearch::around(const Vector3& centre, double radius) const {
  std::vector<Neighbour> found = in_any_order(centre, radius);
  sort_into_shells(found);
  return found;
}

template <class Visit>
void NeighbourSearch::scan(const Vector3& centre, double reach, const Visit& visit) const {
  Bin low{};
  Bin high{};
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = coordinate(axis, centre);
    low[axis] = floor_to_int(middle - reach * length(to_bins_[axis]));
    high[axis] = floor_to_int(middle + reach * length(to_bins_[axis]));
    if (structure_.periodic[axis]) continue;
    low[axis] = std::max(low[axis], 0);
    high[axis] = std::min(high[axis], bins_[axis] - 1);
  }
  for (int i = low[0]; i <= high[0]; ++i) {
    for (int j = low[1]; j <= high[1]; ++j) {
      for (int k = low[2]; k <= high[2];) k = scan_run({i, j, k}, high[2], centre, reach, visit);
    }
  }
}

template <class Visit>
int NeighbourSearch::scan_run(const Bin& first, int last, const Vector3& centre, double reach,
                              const Visit& visit) const {
  const Translation cell = cell_of(first);
  const int end = std::min(last + 1, (cell[2] + 1) * bins_[2]);
  Vector3 in_first_cell = centre;
  for (int axis = 0; axis < 3; ++axis)
    in_first_cell = in_first_cell - cell[axis] * structure_.cell[axis];
  const int index = index_in_cell(first);
  for (int k = bin_start_[index]; k < bin_start_[index + end - first[2]]; ++k) {
    const Vector3 roughly = binned_[k].position - in_first_cell;
    const double squared = dot(roughly, roughly);
    if (squared <= reach * reach) visit(binned_[k].image.shifted(cell), squared);
  }
  return end;
}

std::vector<Neighbour> NeighbourSearch::in_any_order(const Vector3& centre, double radius) const {
  const double reach = radius + search_margin;
  std::vector<Neighbour> found;
  found.reserve(static_cast<std::size_t>(std::min(5 * std::pow(reach / width_, 3), 1e4)));
  scan(centre, reach + search_margin, [&](const Image& image, double /*squared*/) {
    const Vector3 displacement = structure_.position(image) - centre;
    const double distance = length(displacement);
    if (distance <= reach) found.push_back({image, displacement, distance});
  });
  return found;
}

double NeighbourSearch::radius_to_try(int sites, int tries) const {
  return (std::cbrt(3 / (4 * pi) * sites) + 0.3) * std::min(width_, 10.0) * std::pow(1.15, tries);
}

// The first site too many lies beyond the last whole shell, by more than the margin.
NeighbourSearch::Ball NeighbourSearch::ball_of(int site, int sites) const {
  std::vector<std::pair<double, int>> found;
  const auto has_all = [&] { return structure_.is_free() && count(found) == structure_.sites(); };
  for (int tries = 0; count(found) <= sites && !has_all(); ++tries) {
    found.clear();
    scan(structure_.positions[site], radius_to_try(sites, tries),
         [&](const Image& image, double squared) { found.emplace_back(squared, image.site); });
  }
  double limit = HUGE_VAL;
  if (count(found) > sites) {
    const auto is_nearer = [](const auto& a, const auto& b) { return a.first < b.first; };
    std::nth_element(found.begin(), found.begin() + sites, found.end(), is_nearer);
    limit = std::pow(std::sqrt(found[sites].first) - search_margin / 2, 2);
  }
  Ball ball;
  ball.sites.reserve(found.size());
  double widest = 0;
  for (const auto& [squared, other] : found) {
    if (squared > limit) continue;
    ball.sites.push_back(other);
    widest = std::max(widest, squared);
  }
  ball.radius = std::sqrt(widest);
  return ball;
}

std::vector<Neighbour> NeighbourSearch::whole_shells(int site, int sites, bool rounds_up) const {
  for (int tries = 0;; ++tries) {
    std::vector<Neighbour> found =
        in_any_order(structure_.positions[site], radius_to_try(sites, tries));
    const bool all = structure_.is_free() && count(found) == structure_.sites();
    if (!all && count(found) <= sites) continue;
    const std::vector<int> ends = sort_into_shells(found);
    const auto end = std::lower_bound(ends.begin(), ends.end(), std::min(sites, count(found)));
    if (*end == count(found) && !all) continue;  // the radius may have cut this shell
    found.resize(rounds_up || *end <= sites ? *end : *(end - 1));
    return found;
  }
}

double NeighbourSearch::nearest_distance(int site) const {
  const std::vector<Neighbour> found = at_least(site, 2);
  double nearest = found.size() > 1 ? HUGE_VAL : 8;
  for (int k = 1; k < count(found); ++k) nearest = std::min(nearest, found[k].distance);
  return nearest;
}

double NeighbourSearch::mean_nearest_distance(const std::vector<int>& sites) const {
  std::vector<double> distances(std::min(count(sites), 256));
  for (std::size_t k = 0; k < distances.size(); ++k)
    distances[k] = nearest_distance(sites[k * sites.size() / distances.size()]);
  std::sort(distances.begin(), distances.end());
  const double stray = 2 * distances[(distances.size() - 1) / 2];
  distances.erase(std::upper_bound(distances.begin(), distances.end(), stray), distances.end());
  return std::accumulate(distances.begin(), distances.end(), 0.0) / count(distances);
}

Structure without_repeated_atoms(const Structure& structure, double distance) {
  Structure enclosed = structure;
  enclose(enclosed);
  const NeighbourSearch search(enclosed);
  Structure distinct{structure.cell, {}, {}, structure.periodic};
  std::vector<bool> is_repeated(structure.sites());
  for (int site = 0; site < structure.sites(); ++site) {
    if (is_repeated[site]) continue;
    distinct.positions.push_back(structure.positions[site]);
    distinct.species.push_back(structure.species[site]);
    for (const Neighbour& other : search.in_any_order(structure.positions[site], distance)) {
      if (structure.species[other.image.site] == structure.species[site])
        is_repeated[other.image.site] = true;
    }
  }
  return distinct;
}

}  // namespace kokkr::detail
