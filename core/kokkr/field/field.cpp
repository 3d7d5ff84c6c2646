
#include <kokkr/field/field.hpp>

namespace kokkr::detail {
namespace {

constexpr int nodes = 8;

using NodeWeights = std::vector<std::pair<int, double>>;

/// Lagrange's, for a place that is counted in steps.
NodeWeights node_weights(double place, int points, bool periodic) {
  const int used = periodic ? nodes : std::min(nodes, points);
  int first = static_cast<int>(place) - (used - 1) / 2;
  if (!periodic) first = std::clamp(first, 0, points - used);
  NodeWeights weights;
  for (int node = first; node < first + used; ++node) {
    double weight = 1;
    for (int other = first; other < first + used; ++other)
      weight *= other == node ? 1 : (place - other) / (node - other);
    weights.emplace_back((node + nodes * points) % points, weight);
  }
  return weights;
}

/// Dirichlet's kernel. Where the fewer points are even, their shortest wave is a cosine.
NodeWeights fourier_weights(double place, int points, int fewer) {
  NodeWeights weights;
  for (int node = 0; node < points; ++node) {
    const double half = pi * (place - node) / points;
    const double ratio =
        std::abs(std::sin(half)) < 1e-12 ? fewer : std::sin(fewer * half) / std::sin(half);
    weights.emplace_back(node, ratio * (fewer % 2 == 0 ? std::cos(half) : 1) / points);
  }
  return weights;
}

Field interpolated_along(const Field& field, int axis, int points, Interpolation kind) {
  const bool periodic = kind != Interpolation::free;
  const int old = field.box.counts[axis];
  const double stretch = periodic ? 1.0 * old / points : (old - 1.0) / (points - 1);
  Field result{field.box, field.atoms, {}};
  result.box.counts[axis] = points;
  result.box.steps[axis] = stretch * field.box.steps[axis];
  std::vector<NodeWeights> weights(points);
  for (int k = 0; k < points; ++k) {
    weights[k] = kind == Interpolation::fourier
                     ? fourier_weights(k * stretch, old, std::min(old, points))
                     : node_weights(k * stretch, old, periodic);
  }
  result.values.resize(result.box.size());
  for (int index = 0; index < result.box.size(); ++index) {
    Index3 at = result.box.place(index);
    for (const auto& [node, weight] : weights[at[axis]]) {
      at[axis] = node;
      result.values[index] += weight * field.values[field.box.index(at)];
    }
  }
  return result;
}

}  // namespace

Field interpolated(Field field, const Index3& counts, Interpolation kind) {
  for (const bool shrinking : {true, false}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (shrinking ? counts[axis] < field.box.counts[axis] : counts[axis] > field.box.counts[axis])
        field = interpolated_along(field, axis, counts[axis], kind);
    }
  }
  return field;
}

bool repeats_its_faces(const Field& field) {
  bool faces_vary = false;
  for (int index = 0; index < field.box.size(); ++index) {
    for (int axis = 0; axis < 3; ++axis) {
      Index3 at = field.box.place(index);
      if (at[axis] > 0 || field.box.counts[axis] == 1) continue;
      at[axis] = field.box.counts[axis] - 1;
      if (field.values[field.box.index(at)] != field.values[index]) return false;
      faces_vary = faces_vary || field.values[index] != field.values[0];
    }
  }
  return faces_vary;
}

Field without_far_faces(const Field& field) {
  Field result{field.box, field.atoms, {}};
  for (int& points : result.box.counts) points = std::max(1, points - 1);
  for (int index = 0; index < result.box.size(); ++index)
    result.values.push_back(field.values[field.box.index(result.box.place(index))]);
  return result;
}

std::array<std::vector<double>, 3> plane_sums(const Box& box, const std::vector<double>& values) {
  std::array<std::vector<double>, 3> sums;
  for (int axis = 0; axis < 3; ++axis) sums[axis].resize(box.counts[axis]);
  for (int index = 0; index < box.size(); ++index) {
    const Index3 at = box.place(index);
    for (int axis = 0; axis < 3; ++axis) sums[axis][at[axis]] += std::abs(values[index]);
  }
  return sums;
}

Index3 thinnest_planes(const Box& box, const std::vector<double>& density) {
  const auto sums = plane_sums(box, density);
  Index3 planes{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& own = sums[axis];
    const double noise = 1e-12 * std::accumulate(own.begin(), own.end(), 0.0);
    const auto around = [&](int plane) {
      return own[plane] + own[(plane > 0 ? plane : count(own)) - 1] + noise;
    };
    int thinnest = 0;
    for (int plane = 1; plane < count(own); ++plane)
      thinnest = around(plane) < 0.999 * around(thinnest) ? plane : thinnest;
    if (2 * around(thinnest) < around(0)) planes[axis] = thinnest;
  }
  return planes;
}

double share_cut_off(const Field& density) {
  constexpr double slowest_decay = 0.9;
  double share = 0;
  for (const std::vector<double>& sums : plane_sums(density.box, density.values)) {
    const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (const auto& [face, next] :
         {std::pair(sums[0], sums.at(1)), std::pair(sums.back(), sums.end()[-2])}) {
      const double decay = face < slowest_decay * next ? face / next : slowest_decay;
      if (face > 0) share += face / total * decay / (1 - decay);
    }
  }
  return share;
}

void visit_sphere(const Box& box, const Vector3& centre, double radius,
                  const std::function<void(const Index3&)>& visit) {
  Index3 low{};
  Index3 high{};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.counts[axis] == 1) continue;
    const double middle = dot(box.reciprocal(axis), centre - box.origin);
    const double reach = radius * length(box.reciprocal(axis));
    low[axis] = static_cast<int>(std::floor(middle - reach));
    high[axis] = static_cast<int>(std::ceil(middle + reach));
  }
  for (int x = low[0]; x <= high[0]; ++x) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int z = low[2]; z <= high[2]; ++z) {
        if (length(box.position({x, y, z}) - centre) <= radius + 1e-9) visit({x, y, z});
      }
    }
  }
}

std::vector<bool> Enclosure::marks(const Field& field, bool periodic) const {
  const Box& box = field.box;
  std::vector<bool> inside(box.size(), shape == Shape::box);
  const auto take = [&](Index3 at) {
    if (box.wrap(at) == Index3{} || periodic) inside[box.index(at)] = true;
  };
  const double reach =
      std::min(radius, box.edge(0) + box.edge(1) + box.edge(2));  // which holds all
  if (shape == Shape::sphere) {
    Index3 far = box.counts;
    for (int& end : far) end -= periodic && end > 1 ? 0 : 1;
    visit_sphere(box, 0.5 * (box.origin + box.position(far)), reach, take);
  } else if (shape == Shape::spheres) {
    for (const Nucleus& atom : field.atoms) visit_sphere(box, atom.position, reach, take);
  }
  return inside;
}

}  // namespace kokkr::detail
