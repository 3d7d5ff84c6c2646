#include <functional>
#include <utility>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/holes.hpp>
#include <kokkr/material/voronoi.hpp>

namespace kokkr::detail {
namespace {

// In Bohr.
constexpr double smallest_hole = 2.8;
constexpr double smallest_probe = 3.8, largest_probe = 10;  // of the spheres that make a skin

// In distances between sites. The holes of a simple cubic crystal have 0.87, those of diamond 1.
constexpr double narrowest_hole = 0.95, widest_hole = 1.15;
constexpr double skin_depth = 1.8;   // two layers of any close packing
constexpr double same_place = 0.35;  // candidates this close merge
constexpr double probe_room = 0.9;   // that a sphere of the skin needs
constexpr double usual_room = 0.8;   // that a new site leaves to others
constexpr double room_of_equals = 0.6;

/// Merits that differ by less than this part are equal.
constexpr double merit_resolution = 2e-3;
constexpr int most_generations = 12;

double probe_for(double size) { return std::clamp(size, smallest_probe, largest_probe); }

/// The points in the cell of a structure, with a search among them.
struct PointSet : NoCopy {
  PointSet(Structure cell, const std::vector<Hole>& holes)
      : structure(with(std::move(cell), holes)), search(structure) {}

  static Structure with(Structure structure, const std::vector<Hole>& holes) {
    for (const Hole& hole : holes) structure.positions.push_back(hole.position);
    enclose(structure);
    return structure;
  }

  Structure structure;
  NeighbourSearch search;
};

class HoleFinder {
 public:
  explicit HoleFinder(const Structure& atoms)
      : atoms_(atoms),
        empty_cell_{atoms.cell, {}, {}, atoms.periodic},
        sites_(std::in_place, atoms, holes_),
        open_(first_numbers(atoms.sites())) {
    for (const int site : open_) {
      const double nearest = search().nearest_distance(site);
      sizes_.push_back(nearest < 1.2 * largest_probe ? nearest : 1.25 * smallest_probe);
    }
  }

  std::vector<Hole> run(bool with_skin) {
    for (int generation = 0; generation < most_generations; ++generation) {
      const std::size_t before = holes_.size();
      add(from_corners(), false);
      if (with_skin) add(from_probes(generation == 0), true);
      if (holes_.size() == before) break;
    }
    std::stable_partition(holes_.begin(), holes_.end(), std::not_fn(&Hole::is_fringe));
    return holes_;
  }

 private:
  const NeighbourSearch& search() const { return sites_->search; }
  const Vector3& position(int site) const { return sites_->structure.positions[site]; }

  /// It also forgets the sites that are closed in.
  std::vector<Hole> from_corners() {
    std::vector<Hole> found;
    for (const int site : std::exchange(open_, {})) {
      const double tight = std::max(smallest_hole, 0.85 * sizes_[site]);
      if (VoronoiCell(search().within(site, 2 * tight)).reach < tight) continue;
      open_.push_back(site);
      const double widest = widest_hole * probe_for(sizes_[site]);
      const std::vector<Neighbour> near = search().within(site, 2.1 * widest);
      for (const Vector3& corner : VoronoiCell(near).corners) {
        const double size = length(corner);
        if (size >= tight && size <= widest && size >= narrowest_hole * size_around(corner, near))
          found.push_back({position(site) + corner, size, 0});
      }
    }
    return found;
  }

  double size_around(const Vector3& corner, const std::vector<Neighbour>& near) const {
    double sum = 0;
    int sites = 0;
    for (const Neighbour& other : near) {
      if (length(other.displacement - corner) > 1.05 * length(corner)) continue;
      sum += sizes_[other.image.site];
      ++sites;
    }
    return sum / sites;
  }

  std::vector<Hole> from_probes(bool may_seed) const {
    std::vector<Hole> found;
    for (const int site : open_) {
      const double probe = probe_for(sizes_[site]);
      const std::vector<Neighbour> near = search().within(site, 2.1 * probe);
      if (VoronoiCell(near).reach < probe) continue;
      const auto offer = [&](const Vector3& place, double size) {
        const auto clear = [&](const Neighbour& other) {
          return length(other.displacement - place) > probe_room * size;
        };
        if (std::all_of(near.begin(), near.end(), clear))
          found.push_back({position(site) + place, size, 0});
      };
      const std::size_t before = found.size();
      for (int j = 1; j < count(near); ++j) {
        for (int k = 1; k < j; ++k) rest_on_three(site, near[j], near[k], offer);
      }
      if (may_seed && found.size() == before) seed(near, probe, offer);
    }
    return found;
  }

  template <class Offer>
  void rest_on_three(int site, const Neighbour& second, const Neighbour& third,
                     const Offer& offer) const {
    const double size =
        probe_for((sizes_[site] + sizes_[second.image.site] + sizes_[third.image.site]) / 3);
    const Vector3& a = second.displacement;
    const Vector3& b = third.displacement;
    const Vector3 normal = cross(a, b);
    const Vector3 centre = 0.5 / dot(normal, normal) * cross(dot(a, a) * b - dot(b, b) * a, normal);
    const double height = std::sqrt(size * size - dot(centre, centre));
    if (!(height > 0.3 * size)) return;
    offer(centre + height * unit(normal), size);
    offer(centre - height * unit(normal), size);
  }

  /// Three sites are lacking for a lone atom, and for atoms on a line.
  template <class Offer>
  static void seed(const std::vector<Neighbour>& near, double size, const Offer& offer) {
    const auto ring = [&](const Vector3& centre, const Vector3& axis) {
      const double radius = std::sqrt(size * size - dot(centre, centre));
      const Vector3 u = radius * perpendicular(axis);
      for (const Vector3& spoke : {u, cross(unit(axis), u)}) {
        offer(centre + spoke, size);
        offer(centre - spoke, size);
      }
    };
    if (near.size() == 1) {
      ring({0, 0, 0}, {0, 0, 1});
      offer({0, 0, size}, size);
      offer({0, 0, -size}, size);
    }
    for (int k = 1; k < count(near); ++k) {
      if (near[k].distance < 1.5 * size) ring(0.5 * near[k].displacement, near[k].displacement);
    }
  }

  /// Each chain of close candidates becomes its mean.
  std::vector<Hole> merged(const std::vector<Hole>& candidates) const {
    const PointSet points(empty_cell_, candidates);
    std::vector<bool> seen(candidates.size());
    std::vector<Hole> means;
    for (int first = 0; first < count(candidates); ++first) {
      if (seen[first]) continue;
      seen[first] = true;
      std::vector<Hole> chain{candidates[first]};
      Hole sum{{0, 0, 0}, 0, 0};
      for (int k = 0; k < count(chain); ++k) {
        const Hole link = chain[k];
        sum = {sum.position + link.position, sum.size + link.size, 0};
        for (const Neighbour& next :
             points.search.in_any_order(link.position, same_place * link.size)) {
          if (seen[next.image.site]) continue;
          seen[next.image.site] = true;
          chain.push_back({link.position + next.displacement, candidates[next.image.site].size, 0});
        }
      }
      means.push_back({1.0 / count(chain) * sum.position, sum.size / count(chain), 0});
    }
    return means;
  }

  /// Sets its depth. A wide hole is good, and in a skin one with many sites around. Zero if it
  /// cannot be taken.
  double merit(Hole& hole, bool in_skin) const {
    double neighbours = 0;
    hole.depth = HUGE_VAL;
    for (const Neighbour& other : search().in_any_order(hole.position, 2 * hole.size)) {
      if (other.distance < usual_room * hole.size) return 0;
      if (other.image.site < atoms_.sites()) hole.depth = std::min(hole.depth, other.distance);
      neighbours += std::pow(1 - std::pow(other.distance / (2 * hole.size), 2), 2);
    }
    return hole.depth > skin_depth * hole.size ? 0 : in_skin ? neighbours : hole.size;
  }

  /// Takes the best candidates first, and each that then still has room.
  void add(std::vector<Hole> candidates, bool in_skin) {
    if (candidates.empty()) return;
    candidates = merged(candidates);
    std::vector<double> merits;
    for (Hole& hole : candidates) merits.push_back(merit(hole, in_skin));
    std::vector<int> order = first_numbers(count(candidates));
    std::sort(order.begin(), order.end(), [&](int a, int b) { return merits[a] > merits[b]; });

    const PointSet points(empty_cell_, candidates);
    std::vector<int> taken_in(candidates.size(), -1);  // which group of equals
    for (int first = 0, end = 0; first < count(order) && merits[order[first]] > 0; first = end) {
      while (end < count(order) &&
             merits[order[end]] > (1 - merit_resolution) * merits[order[first]])
        ++end;
      std::sort(order.begin() + first, order.begin() + end);
      for (int k = first; k < end; ++k) {
        const Hole& hole = candidates[order[k]];
        const auto crowds = [&](const Neighbour& other) {
          const int group = taken_in[other.image.site];
          return group >= 0 && (group != first || other.distance < room_of_equals * hole.size);
        };
        const auto near = points.search.in_any_order(hole.position, usual_room * hole.size);
        if (std::any_of(near.begin(), near.end(), crowds)) continue;
        taken_in[order[k]] = first;
        open_.push_back(count(sizes_));
        sizes_.push_back(hole.size);
        holes_.push_back(hole);
      }
    }
    sites_.emplace(atoms_, holes_);
  }

  const Structure& atoms_;
  Structure empty_cell_;
  std::vector<Hole> holes_;
  std::optional<PointSet> sites_;  // the atoms, and then the holes
  std::vector<double> sizes_;      // of each site: the distance to its neighbours
  std::vector<int> open_;          // the sites that may have room beside them
};

}  // namespace

std::vector<Hole> find_holes(const Structure& atoms, bool with_skin) {
  return HoleFinder(atoms).run(with_skin);
}

}  // namespace kokkr::detail
