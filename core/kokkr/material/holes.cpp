#include <functional>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/candidates.hpp>
#include <kokkr/material/voronoi.hpp>

namespace kokkr::detail {
namespace {

// In Bohr.
constexpr double smallest_hole = 2.8;
constexpr double smallest_probe = 3.8, largest_probe = 10;  // of the spheres that make a skin

// In distances between sites. The holes of a simple cubic crystal have 0.87, those of diamond 1.
constexpr double narrowest_hole = 0.95, widest_hole = 1.15;
constexpr double skin_depth = 1.95;  // two layers of any close packing
constexpr double probe_room = 0.9;   // that a sphere of the skin needs

constexpr int most_generations = 100;

double probe_for(double size) { return std::clamp(size, smallest_probe, largest_probe); }

class HoleFinder {
 public:
  HoleFinder(const Structure& atoms, const ForEach& for_each)
      : atoms_(atoms),
        for_each_(for_each),
        empty_cell_{atoms.cell, {}, {}, atoms.periodic},
        sites_(std::in_place, atoms, holes_),
        sizes_(atoms.sites()),
        open_(first_numbers(atoms.sites())) {
    for_each(atoms.sites(), [&](int site) {
      const double nearest = search().nearest_distance(site);
      sizes_[site] = nearest < 1.2 * largest_probe ? nearest : 1.25 * smallest_probe;
    });
  }

  std::vector<Hole> run(bool with_skin) {
    for (int generation = 0; generation < most_generations; ++generation) {
      forget_closed_sites();
      if (add(take_best(empty_cell_, rated(from_corners(), false)))) continue;
      if (!with_skin) break;
      std::vector<Candidate> candidates = rated(from_probes(), true);
      if (add(take_best(empty_cell_, candidates))) continue;
      // A gap in the fringe matters less than the symmetry.
      const auto is_fringe = [](const Candidate& candidate) { return candidate.hole.is_fringe(); };
      candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_fringe),
                       candidates.end());
      if (!add(take_in_order(empty_cell_, candidates))) break;
    }
    std::stable_partition(holes_.begin(), holes_.end(), std::not_fn(&Hole::is_fringe));
    return holes_;
  }

 private:
  const NeighbourSearch& search() const { return sites_->search; }
  const Vector3& position(int site) const { return sites_->structure.positions[site]; }

  double tight_hole(int site) const { return std::max(smallest_hole, 0.85 * sizes_[site]); }

  void forget_closed_sites() {
    constexpr int closed = -1;
    for_each_(count(open_), [&](int k) {
      const double tight = tight_hole(open_[k]);
      if (VoronoiCell(search().within(open_[k], 2 * tight)).reach < tight) open_[k] = closed;
    });
    open_.erase(std::remove(open_.begin(), open_.end(), closed), open_.end());
  }

  /// All that `find(site, holes)` adds, in the order of the open sites.
  template <class Find>
  std::vector<Hole> beside_open_sites(const Find& find) const {
    std::vector<std::vector<Hole>> of_site(open_.size());
    for_each_(count(open_), [&](int k) { find(open_[k], of_site[k]); });
    std::vector<Hole> all;
    for (const std::vector<Hole>& some : of_site) all.insert(all.end(), some.begin(), some.end());
    return all;
  }

  std::vector<Hole> from_corners() const {
    return beside_open_sites([&](int site, std::vector<Hole>& found) {
      const double widest = widest_hole * probe_for(sizes_[site]);
      const std::vector<Neighbour> near = search().within(site, 2.1 * widest);
      for (const Vector3& corner : VoronoiCell(near).corners) {
        const double size = length(corner);
        if (size >= tight_hole(site) && size <= widest && is_hole(corner, near))
          found.push_back({position(site) + corner, size, 0});
      }
    });
  }

  /// Wide, and closed in on all sides. Sites on a circle have corners anywhere along its axis.
  bool is_hole(const Vector3& corner, const std::vector<Neighbour>& near) const {
    std::vector<Vector3> directions;
    double sizes = 0;
    for (const Neighbour& other : near) {
      if (length(other.displacement - corner) > 1.07 * length(corner)) continue;
      directions.push_back(unit(other.displacement - corner));
      sizes += sizes_[other.image.site];
    }
    const double share = 1.0 / count(directions);
    Vector3 mean{0, 0, 0};
    std::array<Vector3, 3> moments{};  // whose determinant is 1 / 27 at most
    for (const Vector3& u : directions) {
      mean = mean + share * u;
      moments = {moments[0] + share * u.x * u, moments[1] + share * u.y * u,
                 moments[2] + share * u.z * u};
    }
    return length(corner) >= narrowest_hole * share * sizes && length(mean) < 0.3 &&
           dot(moments[0], cross(moments[1], moments[2])) > 0.02;
  }

  std::vector<Hole> from_probes() const {
    return beside_open_sites([&](int site, std::vector<Hole>& found) {
      const double probe = probe_for(sizes_[site]);
      const std::vector<Neighbour> near = search().within(site, 2.1 * probe);
      if (VoronoiCell(near).reach < probe_room * probe) return;
      const auto offer = [&](const Vector3& place, double size) {
        const auto clear = [&](const Neighbour& other) {
          return length(other.displacement - place) > probe_room * size;
        };
        if (std::all_of(near.begin(), near.end(), clear))
          found.push_back({position(site) + place, size, 0});
      };
      for (int j = 1; j < count(near); ++j) {
        for (int k = 1; k < j; ++k) rest_on_three(site, near[j], near[k], offer);
      }
      if (found.empty() && site < atoms_.sites() && lie_on_a_line(near)) seed(near, probe, offer);
    });
  }

  template <class Offer>
  void rest_on_three(int site, const Neighbour& second, const Neighbour& third,
                     const Offer& offer) const {
    const double size =
        probe_for((sizes_[site] + sizes_[second.image.site] + sizes_[third.image.site]) / 3);
    const Vector3& a = second.displacement;
    const Vector3& b = third.displacement;
    const Vector3 normal = cross(a, b);
    if (length(normal) < 0.05 * second.distance * third.distance) return;  // they lie on a line
    const Vector3 centre = 0.5 / dot(normal, normal) * cross(dot(a, a) * b - dot(b, b) * a, normal);
    const double height = std::sqrt(size * size - dot(centre, centre));
    if (!(height > 0.3 * size)) return;
    offer(centre + height * unit(normal), size);
    offer(centre - height * unit(normal), size);
  }

  static bool lie_on_a_line(const std::vector<Neighbour>& near) {
    return std::all_of(near.begin() + 1, near.end(), [&](const Neighbour& other) {
      return length(cross(unit(other.displacement), unit(near[1].displacement))) < 0.6;
    });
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

  /// Those that have room, with their depths. A wide hole is good, and in a skin one with many
  /// sites around.
  std::vector<Candidate> rated(const std::vector<Hole>& places, bool in_skin) const {
    std::vector<Candidate> candidates;
    for (Hole hole : merge_coincident(empty_cell_, places)) {
      double neighbours = 0;
      double room = HUGE_VAL;
      hole.depth = HUGE_VAL;
      for (const Neighbour& other : search().in_any_order(hole.position, 2 * hole.size)) {
        room = std::min(room, other.distance);
        if (other.image.site < atoms_.sites()) hole.depth = std::min(hole.depth, other.distance);
        neighbours += std::pow(1 - std::pow(other.distance / (2 * hole.size), 2), 2);
      }
      if (room >= usual_room * hole.size && hole.depth <= skin_depth * hole.size)
        candidates.push_back({hole, in_skin ? neighbours : hole.size});
    }
    return candidates;
  }

  /// False if there are none.
  bool add(const std::vector<Hole>& holes) {
    for (const Hole& hole : holes) {
      open_.push_back(count(sizes_));
      sizes_.push_back(hole.size);
      holes_.push_back(hole);
    }
    if (!holes.empty()) sites_.emplace(atoms_, holes_);
    return !holes.empty();
  }

  const Structure& atoms_;
  const ForEach& for_each_;
  Structure empty_cell_;
  std::vector<Hole> holes_;
  std::optional<WithHoles> sites_;  // the atoms, and then the holes
  std::vector<double> sizes_;       // of each site: the distance to its neighbours
  std::vector<int> open_;           // the sites that may have room beside them
};

}  // namespace

std::vector<Hole> find_holes(const Structure& atoms, bool with_skin, const ForEach& for_each) {
  return HoleFinder(atoms, for_each).run(with_skin);
}

}  // namespace kokkr::detail
