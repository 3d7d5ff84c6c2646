#include <tuple>
#include <unordered_map>

#include <kokkr/base/require.hpp>
#include <kokkr/grid/stencil_plan.hpp>

namespace kokkr::detail {
namespace {

class StencilPlanner {
 public:
  StencilPlanner(const Domain& domain, const Laplacian& laplacian, const Vector3& k, int rank,
                 int edge)
      : domain_(domain),
        k_(k),
        rank_(rank),
        own_(count(domain.points())),
        reach_(laplacian.reach),
        edge_(edge),
        square_(laplacian.square) {
    for (const auto& [step, weight] : laplacian.pairs)
      steps_.insert(steps_.end(), {step, {-step[0], -step[1], -step[2]}});
  }

  StencilPlan plan() {
    if (own_ < domain_.all_points() || !is_gamma(k_)) find_ghosts();
    std::vector<int> offsets(steps_.size());
    std::vector<bool> in_cube(own_);

    for (int point = 0; point < own_; ++point) {
      if (in_cube[point]) continue;
      const Index3 at = domain_.box().place(domain_.points()[point]);
      if (const std::optional<std::vector<int>> of_cube = cube_at(at, point)) {
        for (int line = 0; line < edge_ * edge_; ++line)
          std::fill_n(in_cube.begin() + point + line_offset(edge_, 2, line), edge_, true);
        plan_.cubes.push_back({point, share(*of_cube)});
        continue;
      }
      bool interior = true;
      for (int k = 0; k < count(steps_); ++k) {
        const int place = place_of(neighbour(at, steps_[k]));
        offsets[k] = place - point;
        interior = interior && place < own_;
      }
      (interior ? plan_.interior : plan_.boundary).push_back({point, share(offsets)});
    }
    return std::move(plan_);
  }

 private:
  /// Rank, cell and number.
  using Source = std::tuple<int, Index3, int>;

  std::optional<Source> neighbour(const Index3& from, const Index3& step) const {
    Index3 at{from[0] + step[0], from[1] + step[1], from[2] + step[2]};
    const Index3 cell = domain_.box().wrap(at);
    if ((!domain_.periodic() && !is_home(cell)) || domain_.number(at) < 0) return std::nullopt;
    return Source{domain_.owner(at), is_gamma(k_) ? Index3{} : cell, domain_.number(at)};
  }

  static bool is_home(const Index3& cell) { return (cell[0] | cell[1] | cell[2]) == 0; }
  bool is_own(const Source& source) const {
    return std::get<0>(source) == rank_ && is_home(std::get<1>(source));
  }

  int own_place(const Index3& from, const Index3& step) const {
    const std::optional<Source> source = neighbour(from, step);
    return source && is_own(*source) ? std::get<2>(*source) : -1;
  }

  /// Some layers across an axis have a cube's section, and go from `first` in a `direction`.
  /// Returns where they start, or -1 unless all their points lie as in a whole brick.
  int place_of_layers(const Index3& at, int axis, int first, int direction, int layers) const {
    Index3 origin{};
    origin[axis] = first;
    const int start = own_place(at, origin);
    for (int k = 1; k < layers * edge_ * edge_ && start >= 0; ++k) {
      Index3 step{};
      step[axis] = direction * (k / edge_ / edge_);
      step[(axis + 1) % 3] = k / edge_ % edge_;
      step[(axis + 2) % 3] = k % edge_;
      const int regular = step[0] * brick_stride(0) + step[1] * brick_stride(1) + step[2];
      step[axis] += first;
      const int place = own_place(at, step);
      if (place < 0 || place != start + regular) return -1;
    }
    return start;
  }

  /// The offsets of the cube that starts at a point, if one does.
  std::optional<std::vector<int>> cube_at(const Index3& at, int point) const {
    const Index3 last{at[0] + edge_ - 1, at[1] + edge_ - 1, at[2] + edge_ - 1};
    if (!square_ || (at[0] | at[1] | at[2]) % edge_ != 0 || !domain_.box().holds(last) ||
        place_of_layers(at, 2, 0, 1, edge_) < 0)
      return std::nullopt;
    std::vector<int> offsets;
    for (int axis = 0; axis < 3; ++axis) {
      for (int depth = 0; depth < reach_; depth += edge_) {
        const int layers = std::min(edge_, reach_ - depth);
        for (const int place : {place_of_layers(at, axis, edge_ + depth, 1, layers),
                                place_of_layers(at, axis, -1 - depth, -1, layers)}) {
          if (place < 0) return std::nullopt;
          offsets.push_back(place - point);
        }
      }
    }
    return offsets;
  }

  void find_ghosts() {
    for (const int index : domain_.points()) {
      for (const Index3& step : steps_) {
        const std::optional<Source> source = neighbour(domain_.box().place(index), step);
        if (source && !is_own(*source)) ghosts_.try_emplace(*source);
      }
    }
    for (auto& [source, number] : ghosts_) {
      number = count(plan_.ghosts);
      plan_.ghosts.push_back(
          {std::get<0>(source), std::get<2>(source), bloch_phase(k_, std::get<1>(source))});
    }
  }

  int place_of(const std::optional<Source>& source) const {
    if (!source) return own_ + count(ghosts_);
    return is_own(*source) ? std::get<2>(*source) : own_ + ghosts_.at(*source);
  }

  int share(const std::vector<int>& offsets) {
    const auto [entry, is_new] = starts_.try_emplace(
        {reinterpret_cast<const char*>(offsets.data()), offsets.size() * sizeof(int)},
        count(plan_.offsets));
    require(plan_.offsets.size() < 2000000000,
            "one rank cannot plan so many points; take more ranks");
    if (is_new) plan_.offsets.insert(plan_.offsets.end(), offsets.begin(), offsets.end());
    return entry->second;
  }

  const Domain& domain_;
  Vector3 k_;
  int rank_, own_, reach_, edge_;
  bool square_;
  std::vector<Index3> steps_;
  std::map<Source, int> ghosts_;
  std::unordered_map<std::string, int> starts_;  // by the offsets' bytes
  StencilPlan plan_;
};

}  // namespace

Laplacian::Laplacian(const Box& box, int order) : reach(order / 2) {
  require(order >= 2 && order <= max_stencil_order && order % 2 == 0,
          "the stencil's order is {}; it must be 2, 4, 6, 8, 10 or 12", order);
  const auto add_direction = [&](const Index3& step, double metric) {
    double ratio = 1;  // reach!^2 / ((reach - k)! (reach + k)!), with its sign
    for (int k = 1; k <= reach; ++k) {
      ratio *= -(reach - k + 1.0) / (reach + k);
      pairs.push_back({{k * step[0], k * step[1], k * step[2]}, 2 * metric * ratio / (k * k)});
      centre -= 2 * pairs.back().weight;
    }
  };
  for (int a = 0; a < 3; ++a) {
    if (box.counts[a] == 1) continue;
    Index3 axis{};
    axis[a] = 1;
    double along_axis = box.metric(a, a);
    for (int b = 0; b < 3; ++b) {
      const double mixed = box.metric(a, b);
      if (b == a || mixed == 0) continue;
      along_axis -= std::abs(mixed);
      Index3 diagonal = axis;
      diagonal[b] = mixed > 0 ? 1 : -1;
      if (b > a) add_direction(diagonal, std::abs(mixed));
    }
    // A negative weight could give the kinetic energy negative eigenvalues.
    require(along_axis > -1e-5 * box.metric(a, a),
            "the grid's axes are too oblique for finite differences; take a reduced cell");
    add_direction(axis, along_axis);
  }
  square = count(pairs) == 3 * reach && std::min({box.counts[0], box.counts[1], box.counts[2]}) > 1;
}

StencilPlan plan_stencil(const Domain& domain, const Laplacian& laplacian, const Vector3& k,
                         int rank, int cube_edge) {
  return StencilPlanner(domain, laplacian, k, rank, cube_edge).plan();
}

}  // namespace kokkr::detail
