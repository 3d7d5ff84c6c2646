#include <kokkr/base/numbers.hpp>
#include <kokkr/material/voronoi.hpp>

namespace kokkr::detail {
namespace {

/// A face starts as a square that reaches this far, in Bohr.
constexpr double unbounded = 1000;

/// Whether neither this neighbour nor a later one can cut what lies within a squared distance.
bool is_past(const Neighbour& neighbour, double squared) {
  constexpr double disorder = 0.97;  // within a shell, distances need not ascend
  return std::pow(disorder * neighbour.distance / 2, 2) > squared;
}

double squared_reach(const std::vector<Vector3>& polygon) {
  double most = 0;
  for (const Vector3& corner : polygon) most = std::max(most, dot(corner, corner));
  return most;
}

/// Leaves the part of a convex polygon that is nearer to the origin than to `other`. False if that
/// is all.
bool clip(std::vector<Vector3>& polygon, const Vector3& other, std::vector<Vector3>& spare) {
  const double limit = dot(other, other) / 2;
  const auto outside = [&](const Vector3& corner) { return dot(corner, other) > limit; };
  if (std::none_of(polygon.begin(), polygon.end(), outside)) return false;
  spare.clear();
  Vector3 from = polygon.back();
  double before = dot(from, other) - limit;
  for (const Vector3& to : polygon) {
    const double after = dot(to, other) - limit;
    if ((before > 0) != (after > 0))
      spare.push_back(from + before / (before - after) * (to - from));
    if (after <= 0) spare.push_back(to);
    from = to;
    before = after;
  }
  polygon.swap(spare);
  return true;
}

}  // namespace

VoronoiCell::VoronoiCell(const std::vector<Neighbour>& neighbours)
    : reach(neighbours.size() > 1 ? 0 : unbounded) {
  std::vector<Vector3> face;
  std::vector<Vector3> spare;
  for (int k = 1; k < count(neighbours); ++k) {
    // Any further face would share a corner with those so far.
    if (k > 1 && is_past(neighbours[k], reach * reach)) break;
    const Vector3 middle = 0.5 * neighbours[k].displacement;
    const Vector3 u = unbounded * perpendicular(middle);
    const Vector3 v = cross(unit(middle), u);
    face = {middle + u, middle + v, middle - u, middle - v};
    double squared = HUGE_VAL;
    for (int other = 1; other < count(neighbours) && !is_past(neighbours[other], squared);
         ++other) {
      if (other != k && clip(face, neighbours[other].displacement, spare))
        squared = squared_reach(face);
    }
    for (int corner = 0; corner < count(face); ++corner) {
      volume += dot(middle, cross(face[corner], face[(corner + 1) % face.size()])) / 6;
      reach = std::max(reach, length(face[corner]));
    }
    corners.insert(corners.end(), face.begin(), face.end());
  }
}

MeanCell::MeanCell(const NeighbourSearch& search, const std::vector<int>& sites,
                   const ForEach& for_each)
    : nearest(search.mean_nearest_distance(sites)) {
  // A closed cell reaches no further than this, in Bohr and in distances to a neighbour.
  const double widest = std::clamp(1.3 * nearest, 5.0, 12.0);
  const std::vector<int> sample = sample_of(sites, 2048);
  std::vector<std::optional<double>> volumes(sample.size());
  for_each(count(sample), [&](int k) {
    const VoronoiCell cell(search.within(sample[k], 2 * widest));
    if (cell.reach <= widest) volumes[k] = cell.volume;
  });
  double volume = 0;
  int closed = 0;
  for (const std::optional<double>& one : volumes) {
    volume += one.value_or(0);
    closed += one ? 1 : 0;
  }
  if (closed > 0) radius = std::cbrt(3 / (4 * pi) * volume / closed);
}

}  // namespace kokkr::detail
