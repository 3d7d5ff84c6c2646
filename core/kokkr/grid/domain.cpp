#include <numeric>

#include <kokkr/base/memory.hpp>
#include <kokkr/grid/domain.hpp>
#include <kokkr/parallel/partition.hpp>

namespace kokkr::detail {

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

Domain::Domain(const GridProblem& problem, Communicator& world)
    : box_(problem.potential.box), periodic_(problem.periodic) {
  constexpr double plan_bytes = 150;  // for each of a rank's points, with the stencil's
  require_memory(box_.size() * (sizeof(int) + plan_bytes / world.size()),
                 free_host_bytes() / world.node_size(), "this grid");
  mark(problem);
  std::vector<double> weights(brick_of(box_.place(box_.size() - 1)) + 1);
  std::vector<Vector3> places(weights.size());
  for (int index = 0; index < box_.size(); ++index) {
    const Index3 at = box_.place(index);
    weights[brick_of(at)] += numbers_[index] + 1;
    places[brick_of(at)] = {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
  }
  owners_ = bisect_space(places, weights, world.size());

  std::vector<int> counts(world.size());
  for (int y = 0; y < box_.counts[1]; y += beam) {
    for (int z = 0; z < box_.counts[2]; z += beam) number_beam(y, z, world.rank(), counts);
  }
  all_points_ = std::accumulate(counts.begin(), counts.end(), 0);
}

void Domain::number_beam(int first_y, int first_z, int rank, std::vector<int>& counts) {
  for (int first_x = 0; first_x < box_.counts[0]; first_x += brick) {
    for (int row_z = first_z; row_z < std::min(box_.counts[2], first_z + beam); row_z += brick) {
      for (int k = 0; k < std::min(beam, box_.counts[1] - first_y) * brick * brick; ++k) {
        const Index3 at{first_x + k / brick % brick, first_y + k / brick / brick,
                        row_z + k % brick};
        if (at[0] >= box_.counts[0] || at[2] >= box_.counts[2] || number(at) < 0) continue;
        numbers_[box_.index(at)] = counts[owner(at)]++;
        if (owner(at) == rank) points_.push_back(box_.index(at));
      }
    }
  }
}

void Domain::mark(const GridProblem& problem) {
  numbers_.assign(box_.size(), problem.shape == GridProblem::Shape::box ? 0 : -1);
  const auto take = [&](Index3 at) {
    if (box_.wrap(at) == Index3{} || periodic_) numbers_[box_.index(at)] = 0;
  };
  if (problem.shape == GridProblem::Shape::sphere) {
    Index3 far = box_.counts;
    for (int& end : far) end -= periodic_ && end > 1 ? 0 : 1;
    visit_sphere(box_, 0.5 * (box_.origin + box_.position(far)), problem.radius, take);
  } else if (problem.shape == GridProblem::Shape::spheres) {
    for (const Nucleus& atom : problem.potential.atoms)
      visit_sphere(box_, atom.position, problem.radius, take);
  }
}

std::vector<Scalar> Domain::gather(const Scalar* own, Communicator& world) const {
  Parcels<Scalar> parcels(world.size());
  parcels[0].assign(own, own + points_.size());
  parcels = world.all_to_all(std::move(parcels));
  std::vector<Scalar> all(world.is_root() ? box_.size() : 0);
  for (int index = 0; index < count(all); ++index) {
    if (numbers_[index] >= 0) all[index] = parcels[owner(box_.place(index))][numbers_[index]];
  }
  return all;
}

}  // namespace kokkr::detail
